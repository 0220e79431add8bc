// The static rules of the instructions that move tiles to and from GM.
#include "isa/module/cube_operands.h"
#include "isa/module/rules/cube_rules.h"
#include "isa/module/rules/vector_rules.h"
#include "isa/support/format.h"

namespace ptovm {
namespace {

/// Empty when only the strides, which are known at run time, can tell.
std::optional<Layout> declaredLayout(const RuleContext &context, size_t position) {
  const auto *view = std::get_if<ViewId>(&context.tensor(position).base);
  if (!view)
    return Layout::ND;
  const Layout layout = context.module.views[*view].layout;
  return layout == Layout::ND ? std::nullopt : std::optional(layout);
}

/// Whether a DMA that keeps the layout can pair the two. A single row or column is both.
bool keepsLayout(const TileType &tile, std::optional<Layout> tensor) {
  if (!isBoxed(tile.layout) && (tile.shape.rows == 1 || tile.shape.cols == 1 || !tensor))
    return !tensor || !isBoxed(*tensor);
  return tile.layout == tensor;
}

void failLayouts(RuleContext &context, size_t tile, size_t tensor, std::string help) {
  context.fail(formatText("{} cannot change the layout between {} ({}) and {} ({} in {})",
                          context.mnemonic(), context.nameOf(tensor),
                          nameOf(declaredLayout(context, tensor).value_or(Layout::ND)),
                          context.nameOf(tile), nameOf(context.tile(tile).layout),
                          nameOf(context.tile(tile).space)),
               std::move(help));
}

void checkConvertingLoad(RuleContext &context, std::optional<Layout> from) {
  const TileType &tile = context.tile(0);
  if (tile.fractalBytes == 32)
    return context.requireFeature(Feature::A5Tiles, "a load of MX scales");
  const bool makesBoxes = (tile.layout == Layout::NZ && from.value_or(Layout::ND) == Layout::ND) ||
                          (tile.layout == Layout::ZN && from.value_or(Layout::DN) == Layout::DN);
  if (tile.layout == Layout::NZ && from == Layout::DN && !types::fp4.contains(tile.element))
    context.requireFeature(Feature::A5Tiles, "a load from dn to nz");
  else if (!makesBoxes)
    failLayouts(context, 0, 1, "a load into mat keeps the layout, or turns nd to nz or dn to zn");
  if (types::wide.contains(tile.element) || tile.fractalBytes != 512)
    context.fail("a load that changes the layout takes boxes of 512 bytes and no 64-bit type");
}

void requireVecOrMat(RuleContext &context, size_t position) {
  const Space space = context.tile(position).space;
  if (space != Space::Vec && space != Space::Mat)
    context.fail(formatText("{} needs {} in vec or mat, but it is in {}", context.mnemonic(),
                            context.nameOf(position), nameOf(space)),
                 space == Space::Acc ? "only a matmul writes an acc tile"
                                     : "load a mat tile, then tmov it");
}

void checkIndexedAccess(RuleContext &context, size_t tile, size_t table, BadIndexPolicy foreign) {
  context.requireListedType(context.typeOf(tile));
  context.requireSameType(table, tile);
  context.requireType(2, types::i32 | types::u32);
  if (context.isTile(2)) {
    context.requireSpace(2, Space::Vec);
    requireLayout(context, 2, {Layout::ND, Layout::DN});
    if (context.tile(2).layout == Layout::DN)
      context.requireFeature(Feature::A5Tiles, "a column of indices");
  }
  if (context.instruction.word<Attribute::BadIndex>() == foreign)
    context.fail(formatText("{} does not take oob={}", context.mnemonic(),
                            wordAt(infoOf(Attribute::BadIndex).words, indexOf(foreign))),
                 "a gather takes oob=zero, and a scatter oob=skip");
}

} // namespace

void checkLoad(RuleContext &context) {
  const TileType &tile = context.tile(0);
  context.requireListedType(tile.element);
  requireSameElementSize(context, 0, 1);
  if (tile.space == Space::Scaling && isCompilerOutput(context))
    return;
  requireVecOrMat(context, 0);
  const std::optional<Layout> from = declaredLayout(context, 1);
  if (keepsLayout(tile, from) || isCompilerOutput(context))
    return;
  if (tile.space == Space::Mat)
    checkConvertingLoad(context, from);
  else
    failLayouts(context, 0, 1, "make a view with the tile's layout, or load and then tmov");
}

void checkStore(RuleContext &context) {
  const TileType &tile = context.tile(1);
  const std::optional<Layout> to = declaredLayout(context, 0);
  context.requireListedType(tile.element);
  checkFixpipeOptions(context, 1);
  if (atomicOpOf(context.instruction)) {
    checkAtomicStore(context, 0);
    if (tile.space != Space::Acc)
      context.requireSameType(0, 1);
  }
  if (tile.space == Space::Acc) {
    if (to == Layout::DN)
      context.requireFeature(Feature::A5Tiles, "a store from acc to a dn view");
    else if (to && to != Layout::ND && to != Layout::NZ)
      failLayouts(context, 1, 0, "the fixpipe writes nd or nz");
    return;
  }
  if (tile.space == Space::Mat)
    context.requireFeature(Feature::CubeMte3, "a store from mat");
  else if (tile.space != Space::Vec)
    context.fail(formatText("tstore needs {} in vec, mat or acc, but it is in {}",
                            context.nameOf(1), nameOf(tile.space)));
  requireSameElementSize(context, 0, 1);
  if (!keepsLayout(tile, to) && !isCompilerOutput(context))
    failLayouts(context, 1, 0, "store to a view with the tile's layout");
}

void checkPrefetch(RuleContext &context) {
  context.requireListedType(context.typeOf(0));
  requireVecOrMat(context, 0);
}

void checkMemoryGather(RuleContext &context) {
  context.requireSpace(0, context.isTile(2) ? Space::Vec : Space::Mat);
  checkIndexedAccess(context, 0, 1, BadIndexPolicy::Skip);
}

void checkMemoryScatter(RuleContext &context) {
  context.requireSpace(1, Space::Vec);
  checkIndexedAccess(context, 1, 0, BadIndexPolicy::Zero);
  const std::optional<ReduceOp> combine = context.instruction.word<Attribute::Combine>();
  if (combine == ReduceOp::Sum) {
    context.requireType(0, context.profile.isA5()
                               ? types::i32 | types::u32 | types::floats | types::bf16
                               : types::addable);
  } else if (combine) {
    context.requireFeature(Feature::A5Tiles, "an atomic max or min");
    context.requireType(0, types::i32 | types::u32 | types::f32);
  }
}

void checkTilePrint(RuleContext &context) {
  context.requireListedType(context.typeOf(0));
  if (!context.isTile(0))
    return;
  const Space space = context.tile(0).space;
  if (space != Space::Vec && space != Space::Mat && space != Space::Acc)
    context.fail(formatText("tprint needs {} in vec, mat or acc, but it is in {}",
                            context.nameOf(0), nameOf(space)));
}

} // namespace ptovm
