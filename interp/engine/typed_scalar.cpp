#include "interp/engine/typed_scalar.h"

#include "interp/state/fault.h"
#include "isa/numeric/arithmetic.h"

namespace ptovm {
namespace {

Scalar negateTyped(Scalar a) {
  const uint64_t signBit = uint64_t{1} << (bitsOf(a.type) - 1);
  return Scalar::fromBits(isFloat(a.type) ? a.bits ^ signBit : -a.bits, a.type);
}

/// Empty unless the opcode counts bits.
std::optional<unsigned> countBits(Opcode opcode, Scalar a) {
  const unsigned width = bitsOf(a.type);
  const uint64_t bits = a.bits << (64 - width) >> (64 - width);
  if (opcode == Opcode::Clz)
    return width - static_cast<unsigned>(std::bit_width(bits));
  if (opcode == Opcode::Ctz)
    return std::min(width, static_cast<unsigned>(std::countr_zero(bits)));
  if (opcode == Opcode::Popcnt)
    return static_cast<unsigned>(std::popcount(bits));
  return std::nullopt;
}

Scalar computeUnary(Opcode opcode, Scalar a) {
  if (const std::optional<unsigned> count = countBits(opcode, a))
    return {*count, a.type};
  const bool hasSign = !isUnsigned(a.type) && (a.bits >> (bitsOf(a.type) - 1) & 1) != 0;
  if (opcode == Opcode::Neg || (opcode == Opcode::Abs && hasSign))
    return negateTyped(a);
  return opcode == Opcode::Sqrt ? sqrtScalar(a) : a;
}

uint64_t computeBitwise(Opcode opcode, Scalar a, Scalar b) {
  const unsigned unused = 64 - bitsOf(a.type);
  switch (opcode) {
  case Opcode::And:
    return a.bits & b.bits;
  case Opcode::Or:
    return a.bits | b.bits;
  case Opcode::Xor:
    return a.bits ^ b.bits;
  case Opcode::Shl:
    return a.bits << b.bits % 64;
  case Opcode::Shr:
    return a.bits << unused >> unused >> b.bits % 64;
  default:
    return static_cast<uint64_t>(static_cast<int64_t>(a.bits << unused) >> unused >> b.bits % 64);
  }
}

Scalar computeBinary(Opcode opcode, Scalar a, Scalar b) {
  if ((opcode == Opcode::Div || opcode == Opcode::Rem) && isInteger(b.type) && b.bits == 0)
    throw Fault(Code::BadOperand, "division by zero");
  switch (opcode) {
  case Opcode::Add:
    return addScalars(a, b);
  case Opcode::Sub:
    return subtractScalars(a, b);
  case Opcode::Mul:
    return multiplyScalars(a, b);
  case Opcode::Div:
    return divideScalars(a, b);
  case Opcode::Rem:
    return remainderScalars(a, b);
  case Opcode::Min:
    return minScalar(a, b);
  case Opcode::Max:
    return maxScalar(a, b);
  default:
    return Scalar::fromBits(computeBitwise(opcode, a, b), a.type);
  }
}

template <typename Read>
Scalar computeWith(const Instruction &instruction, Read read) {
  const ElementType type = instruction.word<Attribute::Type>().value_or(ElementType::I64);
  const Scalar first = read(std::get<Value>(instruction.operands[1]));
  if (instruction.opcode == Opcode::Bitcast)
    return Scalar::fromBits(first.bits, type);
  if (instruction.opcode == Opcode::Cvt) {
    const Scalar source = coerce(first, instruction.word<Attribute::From>().value_or(first.type));
    const bool clamps = isFloat(source.type) && isInteger(type);
    return convert(source, type, instruction.word<Attribute::Round>().value_or(Rounding::None),
                   instruction.word<Attribute::Saturate>().value_or(clamps ? Saturation::On
                                                                           : Saturation::Off));
  }
  if (const auto function = instruction.word<Attribute::Function>()) {
    llvm::SmallVector<Scalar, 3> arguments;
    for (size_t position = 1; position <= argumentCountOf(*function); ++position)
      arguments.push_back(read(std::get<Value>(instruction.operands[position])));
    return evaluateMath(*function, type, arguments);
  }
  const Scalar a = coerce(first, type);
  if (instruction.operands.size() == 2)
    return computeUnary(instruction.opcode, a);
  const Scalar b = coerce(read(std::get<Value>(instruction.operands[2])), type);
  if (instruction.opcode == Opcode::Cmp)
    return Scalar::ofInteger(holds(*instruction.word<Attribute::Compare>(), a, b) ? 1 : 0);
  return computeBinary(instruction.opcode, a, b);
}

} // namespace

Scalar computeTyped(const Instruction &instruction, const OperandReader &operands) {
  return computeWith(instruction, [&](const Value &value) { return operands.scalar(value); });
}

Scalar computeTyped(const Instruction &instruction,
                    llvm::function_ref<Scalar(const Value &)> read) {
  return computeWith(instruction, read);
}

} // namespace ptovm
