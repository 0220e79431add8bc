// The way out of the accumulator: rectification, quantisation and conversion.
#pragma once

#include "interp/semantics/execution.h"

namespace ptovm {

/// Moves `part` of an `acc` tile to `to`, which has its extent, as the instruction's modifiers say.
void moveThroughFixpipe(Execution &execution, const Window &to, const TileValue &acc, Rect part);

} // namespace ptovm
