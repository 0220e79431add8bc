// Runs a program forwards and backwards under a user's control. It prints nothing: what happened
// is in the `Stop` that each command returns, and in the `Narrator` that it was given.
#pragma once

#include "interp/debug/narrator.h"
#include "interp/debug/stop_points.h"

#include <atomic>

namespace ptovm {

enum class Stop : uint8_t {
  Done,        ///< The command did what it was asked.
  Tripped,     ///< A breakpoint or a watch; `StopPoints::trip` says which.
  Finding,     ///< The checker has something new.
  Interrupted, ///< The state is that of the last whole move.
  Over,        ///< The program has ended, faulted or hit a limit.
  Start,       ///< There is nothing earlier.
};

class Debugger {
public:
  /// Unless `followsSchedule`, a step moves the current core alone for as long as it can, and all
  /// else is left to the lazy schedule. Setting `*interrupt`, which may be null, ends a command.
  Debugger(std::shared_ptr<const Program> program, RunOptions options, bool followsSchedule,
           const std::atomic<bool> *interrupt);

  const History &history() const { return history_; }
  const RunPoint &now() const { return history_.now(); }
  const Machine &machine() const { return now().machine(); }
  StopPoints &stopPoints() { return stopPoints_; }
  bool isInterrupted() const { return interrupt_ && interrupt_->load(std::memory_order_relaxed); }

  CoreId currentCore() const { return core_; }
  void setCurrentCore(CoreId core);

  /// A step is one instruction of the current core, or one round of a long one such as `tput`.
  Stop step(uint64_t count, Narrator &narrator);
  /// What becomes of the inlined calls of C++. Macros and other calls are always passed over.
  enum class Calls : uint8_t { Pass, Enter };
  /// Steps until the core has left its source line.
  Stop next(Narrator &narrator, Calls calls = Calls::Pass);
  /// Steps until the core reaches one of the instructions or halts. If they are not in its code,
  /// it waits for any core to reach one.
  Stop until(llvm::ArrayRef<CodeIndex> goal, Narrator &narrator);
  /// Follows the schedule; with `goal`, only until some core is about to start one of those.
  Stop resume(llvm::ArrayRef<CodeIndex> goal, Narrator &narrator);
  /// Lands, completes or evicts. The action must be possible.
  Stop choose(const Action &action, Narrator &narrator);
  /// Extends the program and runs the new instructions as far as the current core can on its own.
  /// If there are any, that core must be in the launch and between instructions.
  Stop add(TypedCode typed, Narrator &narrator);

  /// Undoes steps, which in C++ are lines. A choice or typed code counts as one.
  Stop back(uint64_t count);
  Stop reverseResume();
  void rewind(Time time);

private:
  struct Drive {
    bool singly = true; ///< One register instruction at a time.
    bool heedsBreakpoints = true;
    bool heedsFindings = false;
  };

  void setSteppingCourse();
  /// Moves along the current course until `isDone` or something else says to stop.
  Stop drive(Drive how, Narrator &narrator, llvm::function_ref<bool(const Move &)> isDone);
  Stop stepUntil(Narrator &narrator, llvm::function_ref<bool(const Core &)> hasArrived);
  Stop goBackTo(std::optional<History::Hit> hit, Stop reason);

  History history_;
  StopPoints stopPoints_;
  bool followsSchedule_;
  const std::atomic<bool> *interrupt_;
  CoreId core_{};
  /// After going back into a `continue`, steps retrace it up to here.
  Time retraceEnd_;
  /// Whether `resume` has had its chance to stop at a breakpoint on the very first instruction.
  bool leftStart_ = false;
};

} // namespace ptovm
