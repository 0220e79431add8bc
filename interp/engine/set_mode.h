// The instructions that set the modes of a core.
#pragma once

#include "interp/engine/operands.h"

namespace ptovm {

/// Carries out the instruction at which the core stands, which has the trait `SetsMode`.
void setMode(Core &core, const Instruction &instruction, const OperandReader &operands);

} // namespace ptovm
