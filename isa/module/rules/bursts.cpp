// The static rules of the copies and fills whose operands give only where they start.
#include "isa/module/cube_operands.h"
#include "isa/module/rules/cube_rules.h"
#include "isa/support/format.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

constexpr size_t mostStridedDimensions = 6;

/// An empty side is GM, or the value of a fill.
struct BurstRoute {
  std::optional<Space> from;
  std::optional<Space> to;
  Feature needs = Feature::Base;
};

constexpr BurstRoute burstRoutes[] = {
    {std::nullopt, Space::Vec},
    {std::nullopt, Space::Mat},
    {std::nullopt, Space::Left},
    {std::nullopt, Space::Right},
    {Space::Vec, std::nullopt},
    {Space::Mat, std::nullopt, Feature::CubeMte3},
    {Space::Vec, Space::Vec},
    {Space::Vec, Space::Mat, Feature::A5Tiles},
    {Space::Mat, Space::Vec, Feature::A5Tiles},
    {Space::Mat, Space::Left},
    {Space::Mat, Space::Right},
    {Space::Mat, Space::Bias},
    {Space::Mat, Space::Scaling, Feature::Fixpipe},
    {Space::Mat, Space::ScaleLeft, Feature::A5Tiles},
    {Space::Mat, Space::ScaleRight, Feature::A5Tiles},
};

void requireBurstRoute(RuleContext &context) {
  const auto spaceOf = [&](size_t position) {
    return context.isTile(position) ? std::optional(context.tile(position).space) : std::nullopt;
  };
  const std::optional<Space> to = spaceOf(0);
  const std::optional<Space> from = spaceOf(1);
  const std::string way = (from ? formatText(" from {}", nameOf(*from)) : "") +
                          (to ? formatText(" to {}", nameOf(*to)) : "");
  const BurstRoute *route = llvm::find_if(
      burstRoutes, [&](const BurstRoute &each) { return each.from == from && each.to == to; });
  if (route == std::end(burstRoutes))
    return context.fail(formatText("{} has no route{}", context.mnemonic(), way));
  context.requireFeature(route->needs, context.mnemonic().str() + way);
  if (context.instruction.has(Attribute::ToSub) && (from != Space::Mat || to != Space::Vec))
    context.fail("sub= chooses a vector core, so it needs a move from mat to vec");
}

} // namespace

void checkBursts(RuleContext &context) {
  const Instruction &instruction = context.instruction;
  const size_t tile = context.isTile(0) ? 0 : 1;
  requireBurstRoute(context);
  context.requireListedType(context.typeOf(tile));
  if (atomicOpOf(instruction))
    checkAtomicStore(context, tile);
  if (instruction.has(Attribute::Strided) && context.tile(tile).space != Space::Mat)
    context.fail(".strided stands for a load that makes boxes, so it needs a mat tile");
  const auto *margins = std::get_if<ValueList>(instruction.find(Attribute::Margins));
  if (margins && margins->size() != 2)
    context.fail("pads= takes 2 numbers of bytes: [before, after]");
  if (!margins && instruction.has(Attribute::PadValue))
    context.fail("pad= needs pads=, which says how many bytes it fills");
  if (margins && bitsOf(context.typeOf(tile)) < 8)
    context.fail("pads= needs a tile whose elements are whole bytes");
}

void checkStrided(RuleContext &context) {
  const size_t tile = context.isTile(0) ? 0 : 1;
  requireBurstRoute(context);
  context.requireListedType(context.typeOf(tile));
  if (atomicOpOf(context.instruction))
    checkAtomicStore(context, tile);
  const auto lengthOf = [&](size_t position) {
    return std::get<ValueList>(context.instruction.operands[position]).size();
  };
  if (lengthOf(2) < 1 || lengthOf(2) > mostStridedDimensions || lengthOf(3) != lengthOf(2) ||
      lengthOf(4) != lengthOf(2))
    context.fail(formatText("the shape and both lists of steps need one length, from 1 to {}",
                            mostStridedDimensions));
  if (!context.isTile(0) || !context.isTile(1))
    return;
  if (context.tile(0).space == Space::Bias && context.typeOf(0) == ElementType::F32)
    context.requireType(1, types::floats | types::bf16);
  else
    context.requireSameType(0, 1);
}

void checkStridedAcc(RuleContext &context) {
  context.requireSpace(1, Space::Acc);
  context.requireListedType(context.typeOf(1));
  if (std::get<ValueList>(context.instruction.operands[2]).size() != 4)
    context.fail("the steps are 4 numbers: [row, column, width, box]");
  if (context.isTile(0) && context.tile(0).space == Space::Vec)
    context.requireFeature(Feature::A5Tiles, "a move from acc to vec");
  else if (context.isTile(0))
    context.requireSpace(0, Space::Mat);
  checkFixpipeOptions(context, 1);
  if (atomicOpOf(context.instruction))
    checkAtomicStore(context, 0);
}

} // namespace ptovm
