// Breakpoints and watches. They look at a run, forwards or in a search of its past, and are no
// part of it: going back leaves them as they are.
#pragma once

#include "interp/debug/history.h"
#include "interp/debug/subject.h"

#include <functional>

namespace ptovm {

enum class StopNumber : uint32_t {};

struct Breakpoint {
  std::vector<CodeIndex> instructions;
  /// Empty for a breakpoint that always stops.
  std::function<bool(const Machine &, CoreId)> condition;
};

// NOLINTNEXTLINE(bugprone-exception-escape): only a variant that has no value could throw.
struct StopPoint {
  StopNumber number{};
  std::string description;
  std::variant<Breakpoint, Subject> trigger;
};

struct Trip {
  StopNumber number{};
  std::optional<CoreId> core; ///< The one that reached the breakpoint, or changed the subject.
  Reading before;             ///< Of a watch.
  Reading after;
};

class StopPoints : public Probe, private Observer {
public:
  llvm::ArrayRef<StopPoint> all() const { return points_; }
  const StopPoint *find(StopNumber number) const;
  StopNumber add(std::string description, std::variant<Breakpoint, Subject> trigger);
  void remove(StopNumber number);

  /// The last hit.
  const Trip &trip() const { return trip_; }

  void beginStretch(const RunPoint &state) override;
  /// Whether the next move starts an instruction that has a breakpoint.
  bool beforeMove(const RunPoint &state, const Course &course) override;
  /// Whether the move changed something watched.
  bool afterMove(const RunPoint &state, const Move &move) override;
  Observer *observer() override { return this; }
  bool needsEveryInstruction() const override;

private:
  void observe(const Machine &, const Event &) override { sawEvent_ = true; }

  std::vector<StopPoint> points_;
  std::vector<Reading> readings_; ///< One for each point; empty for a breakpoint.
  uint32_t added_ = 0;
  bool sawEvent_ = false; ///< Memory changes only in a move that has events.
  Trip trip_;
};

/// The core whose next move on `course` starts one of the instructions.
std::optional<CoreId> findCoreArrivingAt(const RunPoint &state, const Course &course,
                                         llvm::ArrayRef<CodeIndex> instructions);

} // namespace ptovm
