// Makes a trace from a timed run of its own. The estimate, which comes first, has told how long the
// run is and which cores are alike, so only what will be shown is kept.
#pragma once

#include "interp/timing/estimate.h"
#include "interp/timing/views/trace.h"

namespace ptovm {

struct TraceRequest {
  std::vector<CoreId> cores; ///< Empty to show those that are alike once.
  TimeSpan window;
  size_t mostSlices = 200'000;
};

/// `machine` has run the program, and `findings` are what that run gave. Throws `Cancelled`.
Trace recordTrace(const TimedProgram &timed, const Estimate &estimate, const TraceRequest &request,
                  const Machine &machine, const Diagnostics &findings);

} // namespace ptovm
