// What a timed run tells its views.
#pragma once

#include "interp/engine/machine.h"
#include "interp/timing/costs/work_cost.h"

namespace ptovm {

struct TimeSpan {
  Cycles from = 0;
  Cycles to = INT64_MAX;

  Cycles length() const { return to - from; }
  Cycles overlapWith(TimeSpan other) const {
    return std::max<Cycles>(std::min(to, other.to) - std::max(from, other.from), 0);
  }
};

struct TimedLane {
  CoreId core{};
  Pipe pipe{};

  auto operator<=>(const TimedLane &) const = default;
};

/// The steps of a lane come in order, and never overlap. Where a pipe has several pieces of work
/// under way, each counts from the end of the one before it.
struct TimedStep {
  enum class Kind : uint8_t {
    Registers, ///< A stretch of register instructions. `instruction` is a sample of them.
    Issue,     ///< The scalar unit hands something to a pipe, or binds a handle.
    Scalar,    ///< A load, a store or a cache command.
    Work,
    Sync, ///< A set, a wait or a barrier.
  };

  Kind kind{};
  TimedLane lane;
  CodeIndex instruction{};
  /// It holds its lane from `ready`, and is at work from `start`.
  Cycles ready = 0;
  Cycles began = 0; ///< Earlier than `start` if it began while the step before it was under way.
  Cycles start = 0;
  Cycles end = 0;
  /// Its part of the time for which its lane is at work: up to where the next work begins.
  Cycles busy = 0;
  uint64_t instructions = 0;      ///< How many of the program's begin with it.
  const PipeOp *op = nullptr;     ///< Null for the scalar unit's own steps.
  const WorkCost *cost = nullptr; ///< Of work, and of a scalar access that misses.
  bool isFinished = true;         ///< Or else the run ended while it waited.
};

class StepListener {
public:
  virtual ~StepListener() = default;
  /// Told of a pipe's step once it has ended, and of the scalar unit's own as soon as it is taken.
  virtual void onStep(const Machine &machine, const TimedStep &step) = 0;
  /// A core's part in a launch is over.
  virtual void onCoreEnded(const Machine &, CoreId, Cycles /*start*/, Cycles /*end*/) {}
  virtual void onLaunchBegan(const Machine &, Cycles /*start*/) {}
};

} // namespace ptovm
