#include "interp/engine/issue/indexed_rules.h"

#include "isa/table/device_rules.h"

namespace ptovm {
namespace {

/// What a launch gets if it asks for nothing.
constexpr int64_t defaultLaunchUb = int64_t{128} * 1024;

int64_t workingSetOf(const Issue &issue, const IndexedAccess &access) {
  return access.tile.type.spanBytes() + issue.tile(2).type.spanBytes();
}

/// The end of the tiles in UB that the threads' cache must leave alone.
int64_t endOfTilesInUb(const Issue &issue, const IndexedAccess &access) {
  const Module &module = issue.module;
  const TileValue indices = issue.tile(2);
  // The vendor's assembler would place these tiles more tightly than ptovm has.
  if (module.unboundedScratch)
    return workingSetOf(issue, access);
  int64_t end = std::max(access.tile.span().end, indices.span().end);
  if (module.kernels.size() == 1 && !module.looseShapes)
    for (const TileDecl &tile : module.tiles)
      if (tile.type.space == Space::Vec && tile.address)
        end = std::max(end, *tile.address + tile.totalBytes());
  return end;
}

} // namespace

void judgeThreadedAccess(const Issue &issue, const IndexedAccess &access) {
  const Window &table = access.table;
  const int64_t cols = access.tile.valid.cols;
  if (isBoxed(access.tile.type.layout) || isBoxed(access.tensor.layout))
    issue.breaks(DeviceRule::IndexedBoxes,
                 "a card would take the boxes of this operand for plain rows or columns");
  else if (access.byRows && table.rows.count > 0 &&
           table.offset(table.rows.count - 1, cols - 1) != table.rows.count * cols - 1)
    issue.breaks(DeviceRule::IndexedPackedRows,
                 formatText("on a5 the table's rows must be packed and have exactly the tile's {} "
                            "valid columns",
                            cols));
  if (const int64_t end = endOfTilesInUb(issue, access);
      !infoOf(DeviceRule::IndexedUbBudget).range->contains(end))
    issue.breaks(DeviceRule::IndexedUbBudget,
                 formatText("the tiles reach byte {} of UB, where a card keeps the cache of this "
                            "instruction's threads, so the result is undefined",
                            end),
                 "keep the tiles in the first 216 KiB, if need be by moving less at a time");
  else if (const std::optional<int64_t> asked = issue.option(Attribute::LaunchUb);
           asked && workingSetOf(issue, access) > std::max(*asked, defaultLaunchUb))
    issue.breaks(DeviceRule::IndexedLaunchUb,
                 formatText("data and indices take {} bytes of UB, but this launch gets {}, so "
                            "the result is undefined",
                            workingSetOf(issue, access), std::max(*asked, defaultLaunchUb)),
                 "ask for the bytes in the launch: kernel<<<blocks, bytes, stream>>>, or ub=");
}

void judgeWalkedAccess(const Issue &issue, const IndexedAccess &access) {
  const TileValue &tile = access.tile;
  if (tile.type.space == Space::Mat && access.byRows == issue.has(3))
    issue.breaks(DeviceRule::GatherScratch,
                 access.byRows
                     ? "with a scratch tensor, a card would gather elements and not rows"
                     : "without a scratch tensor, a card would gather rows and not elements");
  if (const int64_t cols = access.table.cols.count;
      access.byRows && isBoxed(access.tensor.layout) &&
      cols > (access.isGather ? tile.type.shape.cols : tile.valid.cols))
    issue.breaks(
        DeviceRule::IndexedWholeBoxRows,
        formatText("a card would move all {} columns of each row, not {}", cols, tile.valid.cols));
}

} // namespace ptovm
