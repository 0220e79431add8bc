// One function of the IR as an entry kernel.
#pragma once

#include "assembler/pto/lower/lowering.h"

namespace ptovm::ir {

/// Throws its first `Error`, and leaves the builder ready for the next function.
void lowerKernel(Translation &translation, const Function &function, SyncMode sync);

} // namespace ptovm::ir
