// Runs a program under every schedule, or under many, and gathers how it can end.
#pragma once

#include "interp/run/simulation.h"

namespace ptovm {

/// Consecutive seeds, dealt out in turn to `shards` parts. `shard` counts from 1.
struct Seeds {
  uint64_t count = 0;
  uint64_t first = 1;
  uint64_t shard = 1;
  uint64_t shards = 1;
};

struct ExploreProgress {
  uint64_t visited = 0; ///< States, or runs when sampling.
  uint64_t waiting = 0;
  size_t outcomes = 0;
  size_t findings = 0;
};

struct ExploreOptions {
  RunOptions run; ///< Its schedule is ignored.
  /// Globals with constant subscripts. Two ends that agree on these are one outcome.
  std::vector<TensorRef> shown;
  /// More findings about the end of a run. Several threads call it at once.
  std::function<Diagnostics(const Machine &)> judgeEnd;
  uint64_t maxStates = 1'000'000;
  /// The elements that all outcomes together may hold.
  uint64_t maxOutcomeElements = uint64_t{1} << 24;
  /// False tries every action in every state. It is slow, and exists to test the reduction.
  bool reduce = true;
  /// These two change the time and the memory that it takes, and never the result.
  unsigned threads = 1;
  int64_t snapshotBytes = int64_t{512} << 20;
  std::function<void(const ExploreProgress &)> onProgress;
};

struct Outcome {
  std::optional<Code> fault;               ///< Empty if every core halted.
  std::vector<std::vector<Scalar>> memory; ///< For each shown operand.
  ScheduleSpec replay;
};

struct Exploration {
  /// Those that halted come first, in the order of their values.
  std::vector<Outcome> outcomes;
  /// Of all runs. A bound that cut the work short is a `limit` among them.
  Diagnostics findings;
  RunAssumptions assumed; ///< Of all outcomes.
  bool complete = false;
  uint64_t states = 0; ///< Those at which the schedule had a choice, and the ends.
  uint64_t runs = 0;   ///< When sampling.
};

Exploration exploreEverySchedule(const std::shared_ptr<const Program> &program,
                                 const ExploreOptions &options);

Exploration sampleSchedules(std::shared_ptr<const Program> program, const ExploreOptions &options,
                            const Seeds &seeds);

/// Every rank's copy of every global, in the order of their declarations.
std::vector<TensorRef> everyGlobal(const Module &module);

} // namespace ptovm
