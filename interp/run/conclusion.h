// The verdict on a program, from one run that has stopped and the further runs that it calls for.
#pragma once

#include "interp/run/adverse.h"

namespace ptovm {

struct Conclusion {
  Diagnostics findings;
  RunAssumptions assumed;
};

/// With `RunOptions::isReplay`, it tries no other schedule.
Conclusion concludeRun(const Simulation &run, const RunHooks &hooks = {});

} // namespace ptovm
