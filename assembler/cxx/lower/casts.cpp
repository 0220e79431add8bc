// Conversions, and the instructions that only choose among the parts of their operands.
#include "assembler/cxx/lower/lowering.h"

#include <llvm/IR/Constants.h>

namespace ptovm::cxx {
namespace {

using Cast = llvm::Instruction::CastOps;

void emitConversion(Lowering &lowering, Cast operation, Value result, Value source,
                    const llvm::Type *from, const llvm::Type *to) {
  const unsigned bits = widthOf(from);
  const auto convertFrom = [&](Value number, ElementType type) {
    lowering.emitInto(result, Opcode::Cvt, {number}, elementTypeOf(to),
                      {wordAttribute<Attribute::From>(type)});
  };
  switch (operation) {
  case Cast::SExt:
    return lowering.emitInto(result, Opcode::Mov, {lowering.asSigned(source, bits)});
  case Cast::ZExt:
  case Cast::IntToPtr:
    if (const std::optional<ElementType> type = integerType(bits, false); type && bits < 64)
      return lowering.emitInto(result, Opcode::Mov, {source}, type);
    return lowering.emitInto(result, Opcode::Mov, {lowering.asUnsigned(source, bits)});
  case Cast::SIToFP:
    return convertFrom(lowering.asSigned(source, bits), ElementType::I64);
  case Cast::UIToFP:
    return convertFrom(lowering.asUnsigned(source, bits), ElementType::U64);
  case Cast::FPExt:
  case Cast::FPTrunc:
    return convertFrom(source, *elementTypeOf(from));
  case Cast::FPToSI:
  case Cast::FPToUI: {
    const ElementType type =
        integerType(widthOf(to), operation == Cast::FPToSI).value_or(ElementType::I64);
    const Value whole = lowering.compute(Opcode::Cvt, {source}, type,
                                         {wordAttribute<Attribute::From>(*elementTypeOf(from))});
    return lowering.narrowInto(result, whole, widthOf(to));
  }
  default:
    return lowering.narrowInto(result, source, widthOf(to));
  }
}

/// The parts on either side may differ in number, as when two floats become one integer.
void lowerBitCast(Lowering &lowering, const llvm::CastInst &instruction) {
  const llvm::Type *from = instruction.getSrcTy()->getScalarType();
  const llvm::Type *to = instruction.getDestTy()->getScalarType();
  const ValueList sources = lowering.valuesOf(instruction.getOperand(0));
  const int64_t fromBits = widthOf(from);
  const int64_t toBits = widthOf(to);
  int64_t begin = 0;
  for (const Value result : lowering.valuesOf(&instruction)) {
    std::optional<Value> bits;
    for (int64_t part = begin / fromBits; part * fromBits < begin + toBits; ++part) {
      Value piece = lowering.encodingOf(sources[static_cast<size_t>(part)], from);
      if (const int64_t shift = part * fromBits - begin; shift != 0)
        piece = lowering.compute(shift > 0 ? Opcode::Shl : Opcode::Shr,
                                 {piece, Value::ofInteger(std::abs(shift))});
      bits = bits ? lowering.compute(Opcode::Or, {*bits, piece}) : piece;
    }
    lowering.decodeInto(result, *bits, to);
    begin += toBits;
  }
}

/// How many parts come before the member that `indices` lead to.
size_t partsBefore(const Lowering &lowering, llvm::Type *type, llvm::ArrayRef<unsigned> indices) {
  size_t count = 0;
  for (const unsigned index : indices) {
    for (unsigned earlier = 0; earlier < index; ++earlier)
      count += lowering.partsOf(llvm::ExtractValueInst::getIndexedType(type, earlier)).size();
    type = llvm::ExtractValueInst::getIndexedType(type, index);
  }
  return count;
}

size_t laneOf(const llvm::Value *index, size_t lanes) {
  const auto *constant = llvm::dyn_cast<llvm::ConstantInt>(index);
  if (!constant || constant->getZExtValue() >= lanes)
    throw Error("the index into a vector type must be a constant within it");
  return constant->getZExtValue();
}

ValueList rearranged(Lowering &lowering, const llvm::Instruction &instruction, size_t count) {
  ValueList values = lowering.valuesOf(instruction.getOperand(0));
  llvm::Type *type = instruction.getOperand(0)->getType();
  if (const auto *extract = llvm::dyn_cast<llvm::ExtractValueInst>(&instruction))
    return llvm::ArrayRef(values).slice(partsBefore(lowering, type, extract->getIndices()), count);
  if (llvm::isa<llvm::ExtractElementInst>(instruction))
    return {values[laneOf(instruction.getOperand(1), values.size())]};
  if (llvm::isa<llvm::FreezeInst>(instruction))
    return values;
  const ValueList second = lowering.valuesOf(instruction.getOperand(1));
  if (const auto *shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&instruction)) {
    llvm::append_range(values, second);
    ValueList chosen;
    for (const int lane : shuffle->getShuffleMask())
      chosen.push_back(values[static_cast<size_t>(std::max(lane, 0))]);
    return chosen;
  }
  const auto *insert = llvm::dyn_cast<llvm::InsertValueInst>(&instruction);
  const size_t first = insert ? partsBefore(lowering, type, insert->getIndices())
                              : laneOf(instruction.getOperand(2), values.size());
  llvm::copy(second, values.data() + first);
  return values;
}

void lowerSelect(Lowering &lowering, const llvm::SelectInst &select) {
  const ValueList conditions = lowering.valuesOf(select.getCondition());
  const ValueList a = lowering.valuesOf(select.getTrueValue());
  const ValueList b = lowering.valuesOf(select.getFalseValue());
  const std::vector<Part> parts = lowering.partsOf(select.getType());
  for (const auto &[part, result] : llvm::enumerate(lowering.valuesOf(&select))) {
    // `sel` would round a literal to f32.
    const auto exact = [&, isDouble = parts[part].type->isDoubleTy()](Value value) {
      return isDouble && !value.reg ? lowering.compute(Opcode::Mov, {value}, ElementType::F64)
                                    : value;
    };
    lowering.emitInto(
        result, Opcode::Sel,
        {conditions[conditions.size() == 1 ? 0 : part], exact(a[part]), exact(b[part])});
  }
}

} // namespace

void lowerCast(Lowering &lowering, const llvm::CastInst &instruction) {
  if (instruction.getOpcode() == Cast::BitCast)
    return lowerBitCast(lowering, instruction);
  const ValueList sources = lowering.valuesOf(instruction.getOperand(0));
  for (const auto &[part, result] : llvm::enumerate(lowering.valuesOf(&instruction)))
    emitConversion(lowering, instruction.getOpcode(), result, sources[part],
                   instruction.getSrcTy()->getScalarType(),
                   instruction.getDestTy()->getScalarType());
}

void lowerRearrangement(Lowering &lowering, const llvm::Instruction &instruction) {
  if (const auto *select = llvm::dyn_cast<llvm::SelectInst>(&instruction))
    return lowerSelect(lowering, *select);
  const std::vector<Part> parts = lowering.partsOf(instruction.getType());
  const ValueList sources = rearranged(lowering, instruction, parts.size());
  for (const auto &[part, result] : llvm::enumerate(lowering.valuesOf(&instruction)))
    lowering.move(result, sources[part], parts[part].type);
}

} // namespace ptovm::cxx
