#pragma once

#include "interp/engine/operands.h"

namespace ptovm {

/// The result of a register instruction that computes one, at the type that it names.
Scalar computeTyped(const Instruction &instruction, const OperandReader &operands);

} // namespace ptovm
