// One point of a debugged run, and the one function that leads from it to the next. A copy is a
// snapshot, and `advance` depends on nothing but its arguments, so any stretch can be replayed.
#pragma once

#include "interp/run/simulation.h"

#include <variant>

namespace ptovm {

/// The same point has the same time, in whatever pieces the turns before it were run.
struct Time {
  uint64_t moves = 0;
  uint32_t within = 0; ///< Register instructions of the next move, if that is a core's turn.

  auto operator<=>(const Time &) const = default;
};

/// What the user added to the program: declarations, and instructions to run once.
struct TypedCode {
  /// Gives the program with the addition, from the one before it. To keep every such program would
  /// take memory with the square of their number.
  std::function<std::shared_ptr<const Program>(const Program &)> extend;
  CodeIndex begin{};
  CodeIndex end{};
  int64_t heldBytes = 0; ///< By `extend`.
};

/// How one command leads the run on.
struct Course {
  /// Only `core` moves while it can, and what it has posted or queued stays pending.
  struct Steered {};
  struct Scheduled {};

  CoreId core{};
  std::variant<Steered, Scheduled, Action, TypedCode> kind;
  Time begin;
};

struct Move {
  std::optional<Action> action; ///< Empty for typed code or a deadlock.
  /// The instruction that the action's core finished. Only exact with a budget of 1.
  std::optional<CodeIndex> finished;
};

class RunPoint {
public:
  /// `settles`: a step also takes in what the schedule lands or completes straight after it.
  RunPoint(std::shared_ptr<const Program> program, const RunOptions &options, bool settles);

  const Simulation &simulation() const { return simulation_; }
  const Machine &machine() const { return simulation_.machine(); }
  Time time() const { return time_; }
  /// A measure of how long a replay from the start to here takes.
  uint64_t effort() const;

  /// About the most that a snapshot can keep from being freed.
  int64_t heldBytes() const;

  /// Whether no core can take another step of the program: it has ended, faulted or hit a limit.
  bool isOver() const;
  /// Once every core has halted and drained: a copy in which the program has ended. This machine
  /// stays open for typed instructions.
  std::optional<Simulation> ended() const;
  /// Why the schedule has no choice to offer, if a replay token does not fit.
  const std::string &misfit() const { return misfit_; }

  /// The action that `advance` would take.
  std::optional<Action> upcoming(const Course &course) const;
  /// Makes one move, or as much of a turn as `budget` register instructions allow.
  Move advance(const Course &course, uint32_t budget, Observers observers);

  /// Whether a `step` of `core` stops here. Once it has halted, that of any other core counts.
  bool endsStep(CoreId core) const;
  /// Whether the schedule has nothing left to do that belongs to the last step.
  bool isSettled() const;
  /// Whether the core still has added instructions to run.
  bool isOnDetour(CoreId core) const;
  /// What lets the core go on without the help of another.
  std::optional<Action> ownAction(CoreId core) const;

private:
  /// Where a core goes back to after added instructions.
  struct Detour {
    CoreId core{};
    CodeIndex begin{};
    CodeIndex end{};
    CodeIndex resume{};
    Core::Status status{};
    size_t callDepth = 0;
  };

  bool hasDrained() const;
  std::optional<Action> departure(const Course &course) const;
  void add(CoreId core, const TypedCode &typed);
  /// Returns whether the core has just come to the end of one.
  bool endDetour(CoreId core);
  void consultSchedule();
  void reconsider();
  std::optional<CodeIndex> noteProgress(const Action &action, std::optional<CodeIndex> busyWith);

  Simulation simulation_;
  bool settles_;
  bool replays_;
  Time time_;
  /// The schedule is asked once for each whole turn, as in an undisturbed run.
  std::optional<Action> scheduled_;
  std::string misfit_;
  std::optional<CoreId> stepped_; ///< The core whose step the last moves finished.
  std::vector<Detour> detours_;
  uint64_t additions_ = 0;
};

/// Roughly, with its sources and its decoded form.
int64_t bytesHeldBy(const Module &module);

/// Whether a core has no instruction, or part of one, under way.
bool isBetweenInstructions(const Core &core);

} // namespace ptovm
