#pragma once

#include "interp/engine/operands.h"

namespace ptovm {

/// The result of a register instruction that computes one, at the type that it names.
Scalar computeTyped(const Instruction &instruction, const OperandReader &operands);
Scalar computeTyped(const Instruction &instruction, llvm::function_ref<Scalar(const Value &)> read);

} // namespace ptovm
