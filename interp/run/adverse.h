// One run shows only the writes on which its polls happened to pass. Where that leaves a doubt, the
// program is run again with each core in turn held back, until one such run shows a fault.
#pragma once

#include "interp/run/simulation.h"

#include <set>

namespace ptovm {

struct RunHooks {
  /// More findings about the end of a run.
  std::function<Diagnostics(const Machine &)> judgeEnd;
  /// Called now and then while other schedules are tried.
  std::function<void()> tick;
};

struct AdverseOutcome {
  /// Those of another schedule have its token.
  Diagnostics findings;
  /// The cores that were worth holding back, and those for which there was time.
  size_t wanted = 0;
  size_t tried = 0;
  /// The polls that give up only after so many tries that it is taken never to happen.
  std::set<CodeIndex> patientPolls;
  /// Uses of unwritten bytes that only another schedule has, with its token.
  Diagnostics warnings;
};

/// For a run that shows no fault. Does nothing unless it is checked and has finished.
AdverseOutcome tryAdverseSchedules(const Simulation &run, const RunHooks &hooks);

} // namespace ptovm
