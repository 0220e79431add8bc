// Gathers from GM and scatters to it, by row or by element.
#include "interp/semantics/indexed_access.h"
#include "interp/semantics/move_support.h"
#include "isa/module/cube_operands.h"
#include "isa/table/device_rules.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <map>

namespace ptovm {
namespace {

IndexedPart partOf(const Execution &execution) {
  return execution.has(indexedPartPosition)
             ? static_cast<IndexedPart>(execution.integer(indexedPartPosition))
             : IndexedPart::Whole;
}

llvm::ArrayRef<uint32_t> readIndices(Execution &execution, const IndexedAccess &access) {
  thread_local WorkArray indexArray;
  auto *indices = indexArray.of<uint32_t>(access.count());
  if (std::holds_alternative<ScalarList>(execution.operands()[2]))
    std::ranges::transform(execution.list(2), indices,
                           [](Scalar index) { return static_cast<uint32_t>(index.bits); });
  else if (access.count() > 0)
    execution.gather(access.indices(), reinterpret_cast<std::byte *>(indices));
  return {indices, static_cast<size_t>(access.count())};
}

/// Visits each piece of the tile in order, with its place in the table, if it has one.
void forEachIndexed(Execution &execution, const IndexedAccess &access,
                    llvm::function_ref<void(Rect, std::optional<Rect>)> visit) {
  int64_t number = 0;
  for (const uint32_t index : readIndices(execution, access))
    visit(access.piece(number++), access.placeOf(index));
}

void zero(Execution &execution, const TileValue &tile, Rect rect) {
  execution.fill(windowOf(tile, rect), {0, tile.type.element});
}

void gatherPieces(Execution &execution, const IndexedAccess &access, bool zeroes) {
  forEachIndexed(execution, access, [&](Rect piece, std::optional<Rect> place) {
    if (place)
      execution.copy(windowOf(access.tile, piece), access.table.slice(*place));
    else if (zeroes)
      zero(execution, access.tile, piece);
  });
}

/// The scalar unit has put the elements in place as it loaded them. It zeroes rows here.
void gatherOnScalarUnit(Execution &execution, const IndexedAccess &access) {
  if (!access.byRows)
    execution.write(windowOf(access.tile));
  else if (access.clearsTile())
    zero(execution, access.tile, {access.tile.type.shape});
  else
    forEachIndexed(execution, access, [&](Rect piece, std::optional<Rect> place) {
      if (!place)
        zero(execution, access.tile, piece);
    });
}

void loadStagedTile(Execution &execution, const TileValue &tile) {
  const int64_t count = tile.type.shape.rows * tile.type.shape.cols;
  const TensorValue scratch{
      execution.tensor(3).address, tile.type.element, Layout::ND, {{count, 1}}};
  execution.copy(flatWindowOf(tile, 0, count), windowOf(scratch));
}

/// Watches the plain stores of a scatter whose threads take no turns.
class RivalStores {
public:
  void note(Execution &execution, const Window &piece, Rect place) {
    std::vector<std::byte> bytes(static_cast<size_t>(bytesOf(piece.type, piece.cols.count)));
    execution.inspect(piece, bytes.data());
    const auto [first, isNew] = stored_.try_emplace({place.row, place.col}, bytes);
    if (!isNew && first->second != bytes && !std::exchange(hasComplained_, true))
      execution.breaks(DeviceRule::ScatterRivals,
                       formatText("two indices send different values to [{}, {}] of the table, and "
                                  "on a card either may win",
                                  place.row, place.col),
                       "ask for the last one to win, or make the indices distinct");
  }

private:
  std::map<std::pair<int64_t, int64_t>, std::vector<std::byte>> stored_;
  bool hasComplained_ = false;
};

/// Only the elements that are not skipped have to be defined.
void readScatteredElements(Execution &execution, const IndexedAccess &access) {
  if (execution.instruction.word<Attribute::BadIndex>() != BadIndexPolicy::Skip) {
    execution.read(windowOf(access.tile));
    return;
  }
  forEachIndexed(execution, access, [&](Rect piece, std::optional<Rect> place) {
    if (place)
      execution.read(windowOf(access.tile, piece));
  });
}

} // namespace

void execMGather(Execution &execution) {
  const IndexedAccess access(execution.module, execution.instruction, execution.operands());
  const TileValue &tile = access.tile;
  const IndexedPart part = partOf(execution);
  if (execution.isTile(2) && part <= IndexedPart::Indices &&
      windowOf(tile).sharesBytesWith(windowOf(execution.tile(2))))
    execution.complain(Code::TileOverlap,
                       formatText("{} overlaps its indices in {}", execution.nameOf(tile),
                                  execution.nameOf(execution.tile(2))),
                       formatText("give {} bytes of its own", execution.nameOf(tile)));
  switch (part) {
  case IndexedPart::Whole:
    gatherPieces(execution, access, true);
    if (execution.has(3))
      execution.clobber(windowOf(execution.tensor(3)));
    return;
  case IndexedPart::Indices:
    (void)readIndices(execution, access);
    return;
  case IndexedPart::Rows:
    if (tile.type.space == Space::Mat && access.clearsTile())
      zero(execution, tile, {tile.type.shape});
    return gatherPieces(execution, access, tile.type.space == Space::Mat);
  case IndexedPart::ScalarSide:
    return gatherOnScalarUnit(execution, access);
  case IndexedPart::Staged:
    return loadStagedTile(execution, tile);
  }
}

void execMScatter(Execution &execution) {
  const IndexedAccess access(execution.module, execution.instruction, execution.operands());
  const IndexedPart part = partOf(execution);
  if (part == IndexedPart::Indices) {
    (void)readIndices(execution, access);
    return;
  }
  if (part == IndexedPart::ScalarSide)
    return readScatteredElements(execution, access);
  const std::optional<ReduceOp> combine =
      execution.atomic() ? execution.atomic()->op : atomicOpOf(execution.instruction);
  const bool hasRivals =
      execution.isObserved() && execution.follows(DeviceRule::ScatterRivals) &&
      execution.instruction.word<Attribute::Conflict>() == ConflictPolicy::Default;
  RivalStores rivals;
  thread_local WorkArray addendArray;
  forEachIndexed(execution, access, [&](Rect piece, std::optional<Rect> place) {
    if (!place)
      return;
    const Window from = windowOf(access.tile, piece);
    if (combine) {
      std::byte *addends = addendArray.bytes(bytesOf(from.type, from.cols.count));
      execution.gather(from, addends);
      return execution.accumulate(access.table.slice(*place), addends, *combine);
    }
    if (hasRivals)
      rivals.note(execution, from, *place);
    execution.copy(access.table.slice(*place), from);
  });
}

} // namespace ptovm
