// The registers and views that an instruction reads and writes, for the checker's static questions.
#pragma once

#include "isa/module/module.h"

#include <llvm/ADT/SmallVector.h>

namespace ptovm {

/// A register, or a view numbered after the registers.
enum class Variable : uint32_t {};
using Variables = llvm::SmallVector<Variable, 4>;

inline size_t variableCount(const Module &module) {
  return module.registers.size() + module.views.size();
}
/// The view or the pointer register behind an operand; empty for a global or a constant address.
std::optional<Variable> baseOf(const Module &module, const TensorRef &tensor);

struct Dataflow {
  Dataflow(const Module &module, const Instruction &instruction);

  Variables inputs;
  Variables outputs;
};

/// The first operand that names GM, if there is one.
const TensorRef *tensorOperandOf(const Instruction &instruction);

} // namespace ptovm
