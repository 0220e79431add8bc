// The rules of gathers, scatters, sorts, quantisation and generators.
#include "isa/module/rules/vector_rules.h"
#include "isa/support/format.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

constexpr TypeSet shortIndexTypes = types::i16 | types::u16;
constexpr TypeSet longIndexTypes = types::i32 | types::u32;

/// For attributes that belong to another form of the instruction than `form`.
void refuseForeignAttributes(RuleContext &context, std::initializer_list<Attribute> attributes,
                             llvm::StringRef form) {
  for (Attribute attribute : attributes)
    if (context.instruction.has(attribute))
      context.fail(
          formatText("{} {} takes no '{}'", context.mnemonic(), form, infoOf(attribute).key));
}

void requireMaskPattern(RuleContext &context) {
  if (!context.instruction.has(Attribute::Pattern))
    context.fail(formatText("{} needs an index tile or a pattern", context.mnemonic()),
                 formatText("for every other element, write {}.p0101", context.mnemonic()));
}

void requireConstantAmong(RuleContext &context, Attribute attribute,
                          llvm::ArrayRef<int64_t> allowed, llvm::StringRef inWords) {
  const Operand *operand = context.instruction.find(attribute);
  if (operand && llvm::none_of(allowed, [&](int64_t number) {
        return std::get<Value>(*operand) == Value::ofInteger(number);
      }))
    context.fail(formatText("{}= must be the constant {}", infoOf(attribute).key, inWords));
}

void checkComparingGather(RuleContext &context) {
  using namespace types;
  requireVectorTiles(context, {2, 3});
  refuseForeignAttributes(context, {Attribute::Pattern, Attribute::Along}, "by comparison");
  const auto comparison = context.instruction.word<Attribute::Compare>();
  if (comparison != Comparison::Gt && comparison != Comparison::Eq)
    context.fail("tgather by comparison needs .gt or .eq");
  const TypeSet a2a3Integers = comparison == Comparison::Eq ? i32 : none;
  context.requireType(0, longIndexTypes);
  context.requireType(1, floats | (context.profile.isA5() ? ints : a2a3Integers));
  context.requireType(2, ints);
  context.requireType(3, longIndexTypes);
}

void checkAffineQuant(RuleContext &context, bool hasOffset) {
  requireVectorTiles(context);
  refuseForeignAttributes(
      context, {Attribute::Algorithm, Attribute::ScaleAxis, Attribute::Interleaved}, "to integers");
  // The integers of PTO IR need not say whether they have a sign.
  const TypeSet result = hasOffset ? types::u8 : types::i8;
  context.requireType(0, context.module.looseShapes ? types::bytes : result);
  context.requireType(1, types::f32);
  context.requireType(2, types::f32);
  if (context.instruction.form != 0 || (!hasOffset && context.has(4)))
    context.fail("tquant to integers takes a scale, a tmp and, for u8 only, an offset");
  else if (hasOffset && !context.has(3))
    context.fail("tquant to u8 needs an offset");
  else if (hasOffset)
    context.requireType(context.has(4) ? 4 : 3, types::f32);
}

void checkBlockQuant(RuleContext &context, bool toFourBits) {
  using namespace types;
  context.requireFeature(Feature::A5Tiles, "block-scaled tquant");
  requireVectorTiles(context, {3, 4, 5});
  if (!context.has(4))
    return context.fail("block-scaled tquant needs tiles for exp, max and scaling");
  context.requireType(0, toFourBits ? e2m1 : e4m3 | bytes);
  context.requireType(1, toFourBits ? f16 | bf16 : floats | bf16);
  context.requireType(2, e8m0 | bytes);
  context.requireType(3, floats | bf16);
  context.requireType(4, floats | bf16);
  const bool downColumns = context.instruction.word<Attribute::ScaleAxis>() == ScaleGroups::Rows;
  if (context.instruction.has(Attribute::Interleaved) && !downColumns)
    context.fail("tquant.interleaved needs groups=rows");
  if (!context.has(5))
    return;
  context.requireType(5, e8m0 | bytes);
  if (downColumns)
    context.fail("the order of exp_zz for groups=rows is not published, so it is not modelled");
}

} // namespace

int64_t periodOf(MaskPattern pattern) {
  return pattern == MaskPattern::P1111 ? 1 : pattern <= MaskPattern::P1010 ? 2 : 4;
}

int64_t phaseOf(MaskPattern pattern) {
  constexpr int64_t phases[] = {0, 1, 0, 1, 2, 3, 0};
  return phases[indexOf(pattern)];
}

int64_t filteredBytesOf(const RuleContext &context) {
  const Operand *byte = context.instruction.find(Attribute::Byte);
  return byte ? bytesOf(context.typeOf(1)) - 1 - std::get<Value>(*byte).constant.integer() : 0;
}

QuantFormat quantFormatOf(const Instruction &instruction, ElementType result, ElementType third) {
  if (const auto stated = instruction.word<Attribute::QuantFormat>())
    return *stated;
  if (bitsOf(result) == 4)
    return QuantFormat::MxFp4;
  if (result == ElementType::E4M3 || bitsOf(third) == 8)
    return QuantFormat::MxFp8;
  return result == ElementType::U8 ? QuantFormat::Asymmetric : QuantFormat::Symmetric;
}

void checkTileGather(RuleContext &context) {
  if (context.instruction.form == 2)
    return checkComparingGather(context);
  requireVectorTiles(context);
  context.requireListedType(context.typeOf(1));
  if (context.instruction.form == 1) {
    requireMaskPattern(context);
    refuseForeignAttributes(context, {Attribute::Compare}, "by pattern");
    return requireSameElementSize(context, 0, 1);
  }
  refuseForeignAttributes(context, {Attribute::Pattern, Attribute::Along, Attribute::Compare},
                          "by index");
  context.requireSameType(0, 1);
  const bool takesShort = context.profile.isA5() && bitsOf(context.typeOf(1)) < 64;
  context.requireType(2, longIndexTypes | (takesShort ? shortIndexTypes : types::none));
}

void checkBlockGather(RuleContext &context) {
  requireVectorTiles(context, {1});
  requireOneDataType(context, 0, {2});
  context.requireType(2, longIndexTypes);
}

void checkTileScatter(RuleContext &context) {
  requireVectorTiles(context);
  requireOneDataType(context, 0, {2});
  if (context.instruction.form == 1)
    return requireMaskPattern(context);
  refuseForeignAttributes(context, {Attribute::Pattern, Attribute::Along}, "by index");
  context.requireType(2, bitsOf(context.typeOf(0)) >= 32 ? longIndexTypes : shortIndexTypes);
}

void checkSort(RuleContext &context) {
  requireVectorTiles(context);
  requireOneDataType(context, 0, {2});
  context.requireType(2, longIndexTypes);
}

void checkTileQuant(RuleContext &context) {
  const QuantFormat format =
      quantFormatOf(context.instruction, context.typeOf(0), context.typeOf(2));
  if (format >= QuantFormat::MxFp8)
    checkBlockQuant(context, format == QuantFormat::MxFp4);
  else
    checkAffineQuant(context, format == QuantFormat::Asymmetric);
}

void checkTileDequant(RuleContext &context) {
  requireVectorTiles(context);
  context.requireListedType(context.typeOf(1));
  for (size_t position : {0U, 2U, 3U})
    context.requireType(position, types::f32);
}

void checkHistogram(RuleContext &context) {
  requireVectorTiles(context, {2});
  context.requireListedType(context.typeOf(1));
  context.requireType(0, types::u32);
  if (context.has(2))
    context.requireType(2, types::u8);
  if (context.tile(0).pitch.cols != 256 || context.tile(0).shape.cols != 256)
    context.fail(formatText("thistogram needs {} to have 256 columns", context.nameOf(0)));
  const int64_t top = bytesOf(context.typeOf(1)) - 1;
  if (top == 1)
    requireConstantAmong(context, Attribute::Byte, {0, 1}, "0 or 1");
  else
    requireConstantAmong(context, Attribute::Byte, {0, 1, 2, 3}, "0, 1, 2 or 3");
  if (context.failure() || filteredBytesOf(context) == 0)
    return;
  if (context.has(2))
    requireVectorTiles(context);
  else
    context.fail("thistogram of a lower byte needs the idx tile that filters the higher ones");
}

void checkRandom(RuleContext &context) {
  checkOneType(context);
  requireConstantAmong(context, Attribute::Rounds, {7, 10}, "7 or 10");
  const auto &operands = context.instruction.operands;
  if (context.instruction.form == 0 && (std::get<ValueList>(operands[1]).size() != 2 ||
                                        std::get<ValueList>(operands[2]).size() != 4))
    context.fail("trandom takes a key of 2 words and a counter of 4");
}

void checkPermute(RuleContext &context) {
  requireVectorTiles(context, {0, 1});
  requireOneDataType(context, 0, {2, 3, 4, 5, 6});
  const auto &operands = context.instruction.operands;
  for (const Operand &operand : operands)
    if (const auto *steps = std::get_if<ValueList>(&operand);
        steps && (steps->empty() || steps->size() != std::get<ValueList>(operands[2]).size()))
      context.fail("tpermute needs a shape, and one step for each of its dimensions");
}

} // namespace ptovm
