// What the operands of an instruction are and mean, for the code that makes or checks modules.
#pragma once

#include "isa/module/module.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace ptovm {

/// Whether the operand has the variant and the parts that the spec asks for. Ids are not looked at.
bool fitsSpec(const Operand &operand, const OperandSpec &spec);

/// The position of the operand that the instruction's form calls `name`, unless it is optional and
/// left out.
std::optional<size_t> findOperand(const Instruction &instruction, llvm::StringRef name);

/// Each register or constant in the operand, its subscripts, slot and rank included.
void forEachValue(const Operand &operand, llvm::function_ref<void(const Value &)> visit);

/// Each mention of a register in the operands and the attributes, written ones included.
void forEachRegister(const Instruction &instruction, llvm::function_ref<void(RegisterId)> visit);

/// The registers that it writes.
llvm::SmallVector<RegisterId, 2> resultsOf(const Instruction &instruction);
/// Whether its first operand is one of them.
bool yieldsValue(const Instruction &instruction);

/// The first operand that names GM, if there is one.
const TensorRef *tensorOperandOf(const Instruction &instruction);

/// For a message: `x`, `%view` or "the pointer".
std::string nameOfBase(const Module &module, const TensorRef &tensor);

/// Why the number of subscripts is wrong, if it is.
std::optional<std::string> checkSubscripts(const Module &module, const TensorRef &tensor);

/// The view, without a name, that a `view` instruction makes of `base`.
ViewDecl viewMadeBy(const Module &module, const Instruction &instruction, const TensorRef &base);

/// The number as an `I64`, unless it is a float that no integer equals.
std::optional<int64_t> exactInteger(Scalar number);

/// As a signed or as an unsigned number.
bool fitsWidth(int64_t value, unsigned bits);

/// An integer type must have the number, as a signed or as an unsigned one. A float type rounds
/// any: kernels write a mask's minus infinity as -1e9.
bool canHold(ElementType type, Scalar number);

/// The instruction's forms, such as `tadd d, a, b`, for a message.
std::string describeForms(Opcode opcode);

} // namespace ptovm
