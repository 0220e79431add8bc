#pragma once

#include "interp/engine/machine.h"

namespace ptovm {

/// Who waits for what, in a machine where nothing but an eviction can happen.
Diagnostic describeDeadlock(const Machine &machine);

} // namespace ptovm
