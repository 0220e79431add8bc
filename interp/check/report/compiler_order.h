// Which races the Ascend C compiler would have prevented.
#pragma once

#include "interp/check/clock/party.h"
#include "interp/engine/machine.h"

namespace ptovm {

/// Whether `--sync ascendc` would order these two accesses of one core, and is not in force.
bool compilerWouldOrder(const Machine &machine, Party first, Party second);

} // namespace ptovm
