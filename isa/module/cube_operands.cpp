#include "isa/module/cube_operands.h"

#include "isa/module/operands.h"

namespace ptovm {

MatmulOperands matmulOperandsOf(const Module &module, const Instruction &instruction) {
  MatmulOperands roles{.addend = findOperand(instruction, "cin"),
                       .bias = findOperand(instruction, "bias"),
                       .scaled = findOperand(instruction, "ascale").has_value(),
                       .oneRow = instruction.has(Trait::OneRow)};
  // Six tiles fit both forms of tmatmul_mx, and only the buffer of the second tells them apart.
  const TileId second = std::get<TileRef>(instruction.operands[1]).tile;
  if (roles.scaled && roles.bias && module.tiles[second].type.space == Space::Acc) {
    roles.addend = 1;
    roles.bias.reset();
  }
  roles.left = roles.addend ? 2 : 1;
  roles.right = roles.left + (roles.scaled ? 2 : 1);
  if (!roles.addend && instruction.operandForm().at(0).kind == OperandKind::Upd)
    roles.addend = 0;
  return roles;
}

QuantOperands quantOperandsOf(const Instruction &instruction) {
  if (const std::optional<size_t> table = findOperand(instruction, "table"))
    return {.kind = Quantisation::Vector, .table = table};
  return {.kind = instruction.word<Attribute::Quant>().value_or(Quantisation::None),
          .word = findOperand(instruction, "word")};
}

std::optional<ReduceOp> atomicOpOf(const Instruction &instruction) {
  if (const std::optional<Extremum> kept = instruction.word<Attribute::Extreme>())
    return kept == Extremum::Max ? ReduceOp::Max : ReduceOp::Min;
  return instruction.has(Attribute::Add) ? ReduceOp::Sum : instruction.word<Attribute::Combine>();
}

} // namespace ptovm
