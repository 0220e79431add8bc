// The static rules of moves between tiles: routes, layouts and shapes.
#include "isa/module/operands.h"
#include "isa/module/rules/cube_rules.h"
#include "isa/support/format.h"
#include "isa/table/fixpipe_modes.h"

namespace ptovm {
namespace {

struct Route {
  Space from;
  Space to;
  Feature needs;
  bool extracts;
  bool inserts;
};

constexpr Route tileRoutes[] = {
    {Space::Vec, Space::Vec, Feature::Base, true, true},
    {Space::Vec, Space::Mat, Feature::A5Tiles, true, true},
    {Space::Mat, Space::Left, Feature::Base, true, false},
    {Space::Mat, Space::Right, Feature::Base, true, false},
    {Space::Mat, Space::Bias, Feature::Base, false, false},
    {Space::Mat, Space::Scaling, Feature::Fixpipe, false, false},
    {Space::Mat, Space::ScaleLeft, Feature::A5Tiles, true, false},
    {Space::Mat, Space::ScaleRight, Feature::A5Tiles, true, false},
    {Space::Acc, Space::Mat, Feature::Fixpipe, true, true},
    {Space::Acc, Space::Vec, Feature::A5Tiles, true, true},
};

/// `column` says which routes the instruction may take; null for all.
void requireRoute(RuleContext &context, Space from, Space to, bool Route::*column) {
  std::string others;
  for (const Route &route : tileRoutes) {
    if (route.from != from || (column && !(route.*column)))
      continue;
    if (route.to == to)
      return context.requireFeature(route.needs,
                                    formatText("a move from {} to {}", nameOf(from), nameOf(to)));
    if (context.profile.has(route.needs))
      others.append(others.empty() ? "" : ", ").append(nameOf(route.to));
  }
  context.fail(
      formatText("{} has no route from {} to {}", context.mnemonic(), nameOf(from), nameOf(to)),
      others.empty() ? "" : formatText("from {} it reaches {}", nameOf(from), others));
}

void requireOneRowOf(RuleContext &context, int64_t unitBytes) {
  const TileType &tile = context.tile(0);
  if (tile.shape.rows != 1 || context.tile(1).shape.rows != 1 ||
      bytesOf(tile.element, tile.shape.cols) % unitBytes != 0)
    context.fail(formatText("a move into {} takes one row, a multiple of {} bytes long, but {} is "
                            "{}{} and {} is {}",
                            nameOf(tile.space), unitBytes, context.nameOf(0), nameOf(tile.element),
                            shapeText(tile.shape), context.nameOf(1),
                            shapeText(context.tile(1).shape)));
}

void checkBiasTypes(RuleContext &context) {
  context.requireType(0, accumulatorTypes(context.profile));
  const ElementType from = context.typeOf(1);
  if (context.typeOf(0) != ElementType::F32 || !(types::f16 | types::bf16).contains(from))
    context.requireSameType(0, 1);
  else if (from == ElementType::BF16)
    context.requireFeature(Feature::A5Tiles, "a bias of bf16");
}

void checkRouteLayouts(RuleContext &context, size_t target, size_t source) {
  const TileType &to = context.tile(target);
  const TileType &from = context.tile(source);
  if (to.space == Space::Bias)
    requireOneRowOf(context, 64);
  else if (to.space == Space::Scaling && to.fractalBytes != 32)
    requireOneRowOf(context, 128);
  else if ((to.space == Space::Left || to.space == Space::Right) && from.shape.rows != 1)
    requireLayout(context, source, {Layout::NZ, Layout::ZN});
  else if (from.space == Space::Acc && !context.profile.isA5() && to.shape.rows != 1)
    requireLayout(context, target, {Layout::NZ});
  else if (from.space == Space::Acc)
    requireLayout(context, target, {Layout::ND, Layout::DN, Layout::NZ});
}

void checkRoutedMove(RuleContext &context, size_t target, size_t source, bool Route::*column) {
  const TileType &to = context.tile(target);
  const TileType &from = context.tile(source);
  // PTO IR has one name for the fixpipe's buffer and for those of the MX scales.
  const bool meansScales =
      to.space == Space::Scaling && isBoxed(to.layout) && isCompilerOutput(context);
  requireRoute(context, from.space, meansScales && column ? Space::ScaleLeft : to.space, column);
  context.requireListedType(from.element);
  checkFixpipeOptions(context, source);
  if (to.space == Space::Bias)
    checkBiasTypes(context);
  else if (from.space != Space::Acc)
    context.requireSameType(target, source);
  if (!isCompilerOutput(context))
    checkRouteLayouts(context, target, source);
}

void requireFitInside(RuleContext &context, size_t part, size_t whole) {
  const Extent small = context.tile(part).shape;
  const Extent large = context.tile(whole).shape;
  if (small.rows > large.rows || small.cols > large.cols)
    context.fail(formatText("{} needs {} to fit in {}, but their shapes are {} and {}",
                            context.mnemonic(), context.nameOf(part), context.nameOf(whole),
                            shapeText(small), shapeText(large)));
}

void requireEqualShapes(RuleContext &context, std::string help) {
  if (context.tile(0).shape != context.tile(1).shape && !isCompilerOutput(context))
    context.fail(formatText("{} needs one shape, but {} is {} and {} is {}", context.mnemonic(),
                            context.nameOf(0), shapeText(context.tile(0).shape), context.nameOf(1),
                            shapeText(context.tile(1).shape)),
                 std::move(help));
}

/// The first `count` operands are row-major vec tiles of one listed type.
void requirePlainRows(RuleContext &context, size_t count) {
  context.requireListedType(context.typeOf(0));
  for (size_t position = 0; position < count; ++position) {
    context.requireSpace(position, Space::Vec);
    context.requireSameType(position, 0);
    requireLayout(context, position, {Layout::ND});
  }
}

} // namespace

void checkMove(RuleContext &context) {
  checkRoutedMove(context, 0, 1, nullptr);
  const Space to = context.tile(0).space;
  if ((to == Space::Left || to == Space::Right) && !context.profile.isA5())
    requireEqualShapes(context, "textract moves a part of a tile");
  const std::optional<size_t> tmp = findOperand(context.instruction, "tmp");
  if (tmp) {
    context.requireSpace(1, Space::Vec);
    context.requireSpace(*tmp, Space::Vec);
  }
  if (context.instruction.has(Attribute::ScaleAxis) &&
      (!tmp || context.tile(0).layout != Layout::ZZ || bitsOf(context.typeOf(0)) != 8))
    context.fail("groups= is for repacking 8-bit MX scales into a zz tile, with a tmp");
}

void checkExtract(RuleContext &context) {
  const size_t source = *findOperand(context.instruction, "a");
  for (size_t target = 0; target < source; ++target) {
    checkRoutedMove(context, target, source, &Route::extracts);
    if (source == 1 && context.tile(source).space == Space::Vec &&
        context.tile(target).space == Space::Vec && !isCompilerOutput(context))
      requireFitInside(context, target, source);
    if (source > 1) {
      context.requireSpace(source, Space::Vec);
      requireLayout(context, source, {Layout::ND});
      requireLayout(context, target, {Layout::NZ});
    }
  }
}

void checkInsert(RuleContext &context) { checkRoutedMove(context, 0, 1, &Route::inserts); }

void checkTranspose(RuleContext &context) {
  requirePlainRows(context, 2);
  if (context.has(2))
    context.requireSpace(2, Space::Vec);
}

void checkConcat(RuleContext &context) {
  requirePlainRows(context, 3);
  for (size_t position = 3; context.has(position); ++position) {
    context.requireSpace(position, Space::Vec);
    context.requireType(position, types::ints);
    context.requireSameType(position, 3);
  }
}

void checkInterleave(RuleContext &context) {
  requirePlainRows(context, context.instruction.operands.size());
}

void checkFillPad(RuleContext &context) {
  const TileType &tile = context.tile(0);
  const Opcode opcode = context.instruction.opcode;
  if (opcode == Opcode::TFillPad && tile.space == Space::Mat) {
    context.requireListedType(tile.element);
    context.requireSpace(1, Space::Mat);
    requireLayout(context, 0, {Layout::NZ});
    if (tile.pad != PadKind::Null && tile.pad != PadKind::Zero)
      context.fail("tfillpad pads a mat tile only with zeros");
    return;
  }
  requirePlainRows(context, 2);
  if (tile.pad == PadKind::Null)
    context.fail(
        formatText("{} needs a pad value, but {} has none", context.mnemonic(), context.nameOf(0)),
        "declare the tile with pad=zero, pad=min or pad=max");
  if (opcode != Opcode::TFillPadExpand)
    requireEqualShapes(context, "tfillpad_expand pads into a larger tile");
  requireFitInside(context, 1, 0);
}

} // namespace ptovm
