#include "interp/run/constant_registers.h"

#include "interp/engine/typed_scalar.h"
#include "interp/state/fault.h"
#include "isa/analysis/dataflow.h"
#include "isa/module/operands.h"
#include "isa/table/gm_address.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {

// A register that is read before the code has written it is taken to vary. So a further pass can
// only spoil what was known, and a few settle any real program.
ConstantRegisters::ConstantRegisters(const Module &module) : registers_(module.registers.size()) {
  for (const auto &[special, count] : {std::pair(SpecialRegister::Blocks, module.blocks),
                                       std::pair(SpecialRegister::Ranks, module.ranks)})
    registers_[registerOf(special)] = {true, Scalar::ofInteger(count)};
  constexpr int mostPasses = 16;
  for (int pass = 0; pass < mostPasses; ++pass) {
    bool hasChanged = false;
    for (const Instruction &instruction : module.code)
      for (const RegisterId reg : resultsOf(instruction)) {
        Known &known = registers_[reg];
        if (known.isWritten && !known.value)
          continue;
        const std::optional<Scalar> result = resultOf(instruction);
        if (!std::exchange(known.isWritten, true)) {
          known.value = result;
        } else if (known.value != result) {
          known.value.reset();
          hasChanged = true;
        }
      }
    if (!hasChanged)
      return;
  }
  std::ranges::fill(registers_, Known());
}

std::optional<Scalar> ConstantRegisters::valueOf(const Value &value) const {
  if (!value.reg)
    return value.constant;
  const std::optional<Scalar> &held = registers_[*value.reg].value;
  return held ? std::optional(Scalar{held->bits + value.constant.bits, held->type}) : std::nullopt;
}

std::optional<int64_t> ConstantRegisters::integerOf(const Value &value) const {
  const std::optional<Scalar> number = valueOf(value);
  return number && isInteger(number->type) ? std::optional(number->integer()) : std::nullopt;
}

std::optional<Scalar> ConstantRegisters::resultOf(const Instruction &instruction) const {
  if (instruction.opcode == Opcode::Addr) {
    const TensorRef *tensor = tensorOperandOf(instruction);
    const auto *id = tensor ? std::get_if<GlobalId>(&tensor->base) : nullptr;
    if (!id || *tensor != TensorRef{*id})
      return std::nullopt;
    return Scalar::ofInteger(GmAddress(RankId{}, *id, 0).raw());
  }
  const auto isKnown = [&](const Operand &operand) {
    return std::holds_alternative<Value>(operand) && integerOf(std::get<Value>(operand));
  };
  if (infoOf(instruction.opcode).instructionClass != InstructionClass::Register ||
      !llvm::all_of(llvm::drop_begin(instruction.operands), isKnown))
    return std::nullopt;
  const auto read = [&](const Value &value) { return *valueOf(value); };
  if (instruction.opcode == Opcode::Sel)
    return read(std::get<Value>(
        instruction.operands[read(std::get<Value>(instruction.operands[1])).bits != 0 ? 2 : 3]));
  try {
    return computeTyped(instruction, read);
  } catch (const Fault &) {
    return std::nullopt;
  }
}

} // namespace ptovm
