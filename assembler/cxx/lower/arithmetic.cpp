// Operators and comparisons.
#include "assembler/cxx/lower/lowering.h"

namespace ptovm::cxx {
namespace {

using Ir = llvm::Instruction;

/// For an operation whose low bits depend only on its operands' low bits.
void emitWrapping(Lowering &lowering, Value result, Opcode opcode, const ValueList &operands,
                  unsigned bits) {
  if (const std::optional<ElementType> type = integerType(bits))
    lowering.emitInto(result, opcode, operands, type);
  else
    lowering.narrowInto(result, lowering.compute(opcode, operands), bits);
}

void emitUnsigned(Lowering &lowering, Value result, Opcode opcode, Value a, Value b,
                  unsigned bits) {
  const bool needsType = bits == 64 && opcode != Opcode::Shr;
  const ValueList operands{lowering.asUnsigned(a, bits),
                           opcode == Opcode::Shr ? b : lowering.asUnsigned(b, bits)};
  lowering.narrowInto(
      result, lowering.compute(opcode, operands, needsType ? ElementType::U64 : ElementType::I64),
      bits);
}

void emitBinary(Lowering &lowering, unsigned operation, Value result, Value a, Value b,
                const llvm::Type *type) {
  const unsigned bits = widthOf(type);
  switch (operation) {
  case Ir::Add:
    return emitWrapping(lowering, result, Opcode::Add, {a, b}, bits);
  case Ir::Sub:
    return emitWrapping(lowering, result, Opcode::Sub, {a, b}, bits);
  case Ir::Mul:
    return emitWrapping(lowering, result, Opcode::Mul, {a, b}, bits);
  case Ir::Shl:
    return emitWrapping(lowering, result, Opcode::Shl, {a, b}, bits);
  case Ir::And:
    return lowering.emitInto(result, Opcode::And, {a, b});
  case Ir::Or:
    return lowering.emitInto(result, Opcode::Or, {a, b});
  case Ir::Xor:
    return lowering.emitInto(result, Opcode::Xor, {a, b});
  case Ir::AShr:
    return lowering.emitInto(result, Opcode::Sar, {a, b});
  case Ir::SDiv:
    // Only a division by -1 can overflow.
    if (b.reg || b.constant.integer() == -1)
      return emitWrapping(lowering, result, Opcode::Div, {a, b}, bits);
    return lowering.emitInto(result, Opcode::Div, {a, b});
  case Ir::SRem:
    return lowering.emitInto(result, Opcode::Rem, {a, b});
  case Ir::LShr:
    return emitUnsigned(lowering, result, Opcode::Shr, a, b, bits);
  case Ir::UDiv:
    return emitUnsigned(lowering, result, Opcode::Div, a, b, bits);
  case Ir::URem:
    return emitUnsigned(lowering, result, Opcode::Rem, a, b, bits);
  case Ir::FAdd:
    return lowering.emitInto(result, Opcode::Add, {a, b}, elementTypeOf(type));
  case Ir::FSub:
    return lowering.emitInto(result, Opcode::Sub, {a, b}, elementTypeOf(type));
  case Ir::FMul:
    return lowering.emitInto(result, Opcode::Mul, {a, b}, elementTypeOf(type));
  case Ir::FDiv:
    return lowering.emitInto(result, Opcode::Div, {a, b}, elementTypeOf(type));
  default:
    return lowering.emitInto(result, Opcode::Rem, {a, b}, elementTypeOf(type));
  }
}

/// Empty for those predicates of floats that differ from the machine's when one is a NaN.
std::optional<Comparison> comparisonOf(llvm::CmpInst::Predicate predicate) {
  using Cmp = llvm::CmpInst;
  switch (predicate) {
  case Cmp::ICMP_EQ:
  case Cmp::FCMP_OEQ:
    return Comparison::Eq;
  case Cmp::ICMP_NE:
  case Cmp::FCMP_UNE:
    return Comparison::Ne;
  case Cmp::ICMP_SLT:
  case Cmp::ICMP_ULT:
  case Cmp::FCMP_OLT:
    return Comparison::Lt;
  case Cmp::ICMP_SLE:
  case Cmp::ICMP_ULE:
  case Cmp::FCMP_OLE:
    return Comparison::Le;
  case Cmp::ICMP_SGT:
  case Cmp::ICMP_UGT:
  case Cmp::FCMP_OGT:
    return Comparison::Gt;
  case Cmp::ICMP_SGE:
  case Cmp::ICMP_UGE:
  case Cmp::FCMP_OGE:
    return Comparison::Ge;
  default:
    return std::nullopt;
  }
}

void emitComparison(Lowering &lowering, llvm::CmpInst::Predicate predicate, Value result, Value a,
                    Value b, std::optional<ElementType> type) {
  if (const std::optional<Comparison> comparison = comparisonOf(predicate))
    return lowering.emitInto(result, Opcode::Cmp, {a, b}, type,
                             {wordAttribute<Attribute::Compare>(*comparison)});
  if (predicate == llvm::CmpInst::FCMP_ORD)
    return lowering.emitInto(result, Opcode::And,
                             {lowering.compare(Comparison::Eq, a, a, type),
                              lowering.compare(Comparison::Eq, b, b, type)});
  if (predicate == llvm::CmpInst::FCMP_ONE)
    return lowering.emitInto(result, Opcode::Or,
                             {lowering.compare(Comparison::Lt, a, b, type),
                              lowering.compare(Comparison::Gt, a, b, type)});
  if (predicate == llvm::CmpInst::FCMP_FALSE)
    return lowering.emitInto(result, Opcode::Mov, {Value::ofInteger(0)});
  const Value opposite = lowering.newRegister();
  emitComparison(lowering, llvm::CmpInst::getInversePredicate(predicate), opposite, a, b, type);
  lowering.emitInto(result, Opcode::Xor, {opposite, Value::ofInteger(1)});
}

} // namespace

void lowerArithmetic(Lowering &lowering, const llvm::Instruction &instruction) {
  const llvm::Type *type = instruction.getType()->getScalarType();
  const ValueList results = lowering.valuesOf(&instruction);
  const ValueList a = lowering.valuesOf(instruction.getOperand(0));
  if (instruction.getOpcode() == Ir::FNeg) {
    for (const auto &[result, operand] : llvm::zip_equal(results, a))
      lowering.emitInto(result, Opcode::Neg, {operand}, elementTypeOf(type));
    return;
  }
  const ValueList b = lowering.valuesOf(instruction.getOperand(1));
  for (size_t part = 0; part < results.size(); ++part)
    emitBinary(lowering, instruction.getOpcode(), results[part], a[part], b[part], type);
}

void lowerComparison(Lowering &lowering, const llvm::CmpInst &instruction) {
  const llvm::Type *operandType = instruction.getOperand(0)->getType()->getScalarType();
  const unsigned bits = widthOf(operandType);
  const ValueList results = lowering.valuesOf(&instruction);
  ValueList a = lowering.valuesOf(instruction.getOperand(0));
  ValueList b = lowering.valuesOf(instruction.getOperand(1));
  std::optional<ElementType> type;
  if (instruction.isFPPredicate())
    type = elementTypeOf(operandType);
  else if (instruction.isUnsigned())
    // Extending by the sign keeps the unsigned order too.
    type = integerType(bits, false).value_or(ElementType::U64);
  else if (instruction.isSigned() && bits == 1)
    // As a signed bit, true is -1.
    std::swap(a, b);
  for (size_t part = 0; part < results.size(); ++part)
    emitComparison(lowering, instruction.getPredicate(), results[part], a[part], b[part], type);
}

} // namespace ptovm::cxx
