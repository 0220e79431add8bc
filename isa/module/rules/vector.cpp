// The rules of elementwise instructions, reductions and broadcasts.
#include "isa/module/rules/vector_rules.h"
#include "isa/support/format.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace ptovm {
namespace {

bool isTmpOperand(const RuleContext &context, size_t position) {
  return context.instruction.operandForm().at(position).kind == OperandKind::Tmp;
}

void requireConstantFits(RuleContext &context, size_t position, ElementType type) {
  const auto *value = std::get_if<Value>(&context.instruction.operands[position]);
  if (!value || value->reg || isFloat(type) || isInteger(value->constant.type))
    return;
  const double number = value->constant.toDouble();
  if (!std::isfinite(number) || number != std::trunc(number))
    context.fail(formatText("{} works on {} here, and {} is not an integer", context.mnemonic(),
                            nameOf(type), toString(value->constant)));
}

/// Tiles that keep their elements in one order can be combined element by element in any layout.
void requireAlignedElements(RuleContext &context) {
  const TileType &result = context.tile(0);
  bool areAlike = result.pitch == result.shape;
  for (size_t position = 0; position < context.instruction.operands.size(); ++position) {
    if (!context.isTile(position) || isTmpOperand(context, position))
      continue;
    const TileType &tile = context.tile(position);
    areAlike &= tile.layout == result.layout && tile.shape == result.shape &&
                tile.pitch == result.pitch && tile.box() == result.box();
  }
  if (areAlike)
    requireVectorTiles(context, {0, 1, 2, 3});
  else
    requireVectorTiles(context);
}

TypeSet conversionTargets(ElementType from, const Profile &profile) {
  using namespace types;
  auto either = [&](TypeSet a2a3, TypeSet a5) {
    return profile.isKirin() ? a2a3 | a5 : profile.isA5() ? a5 : a2a3;
  };
  switch (from) {
  case ElementType::F32:
    return arith | bf16 | i64 | either(none, fp8);
  case ElementType::F16:
    return f32 | i32 | i16 | bytes | either(i4, hif8);
  case ElementType::BF16:
    return f32 | i32 | either(none, f16 | fp4 | e8m0);
  case ElementType::I8:
    return f16 | either(none, i16 | i32);
  case ElementType::U8:
    return f16 | either(none, u16);
  case ElementType::I16:
    return floats | either(none, u8 | u32 | i32);
  case ElementType::I32:
    return f32 | i16 | i64 | either(f16, u16 | u8);
  case ElementType::U32:
    return u8 | u16 | i16;
  case ElementType::I64:
    return f32 | i32;
  case ElementType::I4:
    return f16;
  default:
    return fp4.contains(from) ? bf16 : f32;
  }
}

} // namespace

void requireVectorTiles(RuleContext &context, std::initializer_list<size_t> anyLayout) {
  for (size_t position = 0; position < context.instruction.operands.size(); ++position) {
    if (!context.isTile(position))
      continue;
    context.requireSpace(position, Space::Vec);
    const TileType &tile = context.tile(position);
    if (tile.layout == Layout::ND || (tile.layout == Layout::DN && tile.shape.cols == 1) ||
        isTmpOperand(context, position) || llvm::is_contained(anyLayout, position))
      continue;
    context.fail(formatText("{} needs {} row-major or a single column, but its layout is {}",
                            context.mnemonic(), context.nameOf(position), nameOf(tile.layout)));
  }
}

void requireOneDataType(RuleContext &context, size_t first, std::initializer_list<size_t> except) {
  context.requireListedType(context.typeOf(first));
  for (size_t position = first + 1; position < context.instruction.operands.size(); ++position) {
    if (isTmpOperand(context, position) || llvm::is_contained(except, position))
      continue;
    if (context.isTile(position))
      context.requireSameType(position, first);
    else
      requireConstantFits(context, position, context.typeOf(first));
  }
}

void requireSameElementSize(RuleContext &context, size_t position, size_t other) {
  if (bitsOf(context.typeOf(position)) != bitsOf(context.typeOf(other)))
    context.fail(formatText("{} needs elements of one size, but {} is {} and {} is {}",
                            context.mnemonic(), context.nameOf(other),
                            nameOf(context.typeOf(other)), context.nameOf(position),
                            nameOf(context.typeOf(position))));
}

Saturation defaultSaturation(ElementType from, ElementType to) {
  using enum ElementType;
  const bool wraps = (from == F16 && (to == I8 || to == U8 || to == I16)) ||
                     ((from == F32 || from == I32) && to == I16) || (from == I64 && to == I32);
  return wraps ? Saturation::Off : Saturation::On;
}

void checkElementwise(RuleContext &context) {
  requireAlignedElements(context);
  requireOneDataType(context, 0);
}

void checkOneType(RuleContext &context) {
  requireVectorTiles(context);
  requireOneDataType(context, 0);
}

void checkTileFill(RuleContext &context) {
  if (context.tile(0).space != Space::Mat)
    context.requireSpace(0, Space::Vec);
  requireOneDataType(context, 0);
}

void checkAxpy(RuleContext &context) {
  requireAlignedElements(context);
  requireOneDataType(context, 1);
  context.requireType(0, types::f32 | context.typeOf(1));
}

void checkNarrowingRelu(RuleContext &context) {
  requireVectorTiles(context);
  requireOneDataType(context, 1, {3});
  context.requireType(0, bitsOf(context.typeOf(1)) == 32 ? types::f16 : types::i8);
}

void checkTileConversion(RuleContext &context) {
  requireAlignedElements(context);
  const ElementType from = context.typeOf(1);
  const ElementType to = context.typeOf(0);
  context.requireListedType(from);
  const TypeSet targets = conversionTargets(from, context.profile);
  if (targets.contains(to))
    return;
  const Profile &other = profileOf(context.profile.isA5() ? Arch::A2A3 : Arch::A5);
  const bool otherHasIt = conversionTargets(from, other).contains(to);
  context.fail(
      formatText("tcvt does not convert {} to {} on {}{}", nameOf(from), nameOf(to),
                 context.profile.name,
                 otherHasIt ? "; profiles that have it: " + other.name.str() : ""),
      formatText("on {} it converts {} to {}", context.profile.name, nameOf(from), targets.str()));
}

void checkTileCompare(RuleContext &context) {
  requireVectorTiles(context);
  requireOneDataType(context, 1);
  // a5 writes the same bytes whatever the type of the mask.
  context.requireType(0, context.profile.isA5() ? types::ints : types::bytes);
}

void checkTileSelect(RuleContext &context) {
  requireVectorTiles(context);
  requireOneDataType(context, 0, {1});
  context.requireType(1, types::ints);
}

void checkArgReduction(RuleContext &context) {
  requireVectorTiles(context);
  const bool withValue = context.instruction.form == 1;
  const size_t index = withValue ? 1 : 0;
  const size_t source = index + 1;
  context.requireListedType(context.typeOf(source));
  const Opcode opcode = context.instruction.opcode;
  if (withValue)
    context.requireSameType(0, source);
  if (withValue && (opcode == Opcode::TColArgMax || opcode == Opcode::TColArgMin)) {
    context.requireType(index, types::ints - types::bytes);
    requireSameElementSize(context, index, source);
  } else {
    const bool takesShort = withValue && bitsOf(context.typeOf(source)) == 16;
    context.requireType(index, takesShort ? types::ints - types::bytes : types::i32 | types::u32);
  }
}

void checkPartialArg(RuleContext &context) {
  using namespace types;
  requireVectorTiles(context);
  requireOneDataType(context, 0, {3, 4, 5});
  context.requireType(3, i32 | u32 | (context.typeOf(0) == ElementType::F16 ? i16 | u16 : none));
  context.requireSameType(4, 3);
  context.requireSameType(5, 3);
}

} // namespace ptovm
