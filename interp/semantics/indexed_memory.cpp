// Gathers from GM and scatters to it, by row or by element.
#include "interp/semantics/move_support.h"
#include "interp/semantics/vector_frame.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace ptovm {
namespace {

Window indexWindow(const Execution &execution, Extent tile, bool byRows) {
  if (!execution.isTile(2))
    return windowOf(execution.tensor(2), byRows ? Extent{1, tile.rows} : tile);
  const TileValue &indices = execution.tile(2);
  const bool isColumn = indices.type.layout == Layout::DN;
  const Extent needed = !byRows ? tile : isColumn ? Extent{tile.rows, 1} : Extent{1, tile.rows};
  if (indices.valid != needed)
    throw Fault(Code::BadOperand,
                formatText("{} needs {} x {} valid indices, but {} has {} x {}",
                           execution.mnemonic(), needed.rows, needed.cols,
                           execution.nameOf(indices), indices.valid.rows, indices.valid.cols),
                byRows ? "write .elem for one index to each element" : "");
  return windowOf(indices);
}

void requireTableRows(const Execution &execution, const Window &table, int64_t cols) {
  if (cols > table.cols.count)
    throw Fault(Code::OutOfBounds,
                formatText("the tile has {} valid columns, but the table's rows have only {}", cols,
                           table.cols.count));
  const bool packed = table.offset(table.rows.count - 1, cols - 1) == table.rows.count * cols - 1;
  if (execution.profile.isA5() && table.rows.count > 0 && !packed)
    throw Fault(Code::BadOperand,
                formatText("on a5 the table's rows must be packed and have exactly the tile's {} "
                           "valid columns",
                           cols));
}

/// Empty if the access is to be left out.
std::optional<int64_t> resolveIndex(const Execution &execution, int64_t index, int64_t count,
                                    bool byRows) {
  if (index < count)
    return index;
  const auto policy = execution.instruction.word<Attribute::BadIndex>();
  if (policy == BadIndexPolicy::Zero || policy == BadIndexPolicy::Skip)
    return std::nullopt;
  if (count > 0 && (policy == BadIndexPolicy::Clamp || policy == BadIndexPolicy::Wrap))
    return policy == BadIndexPolicy::Clamp ? count - 1 : index % count;
  throw Fault(Code::OutOfBounds,
              formatText("index {} is outside the table's {} {}", index, count,
                         byRows ? "rows" : "elements"),
              "indices are unsigned; oob= says what to do with one that is too large");
}

/// Visits each row or element of the tile in order, with its place in the table, if it has one.
void forEachIndexed(Execution &execution, const TileValue &tile, const TensorValue &tensor,
                    llvm::function_ref<void(const Window &, const std::optional<Window> &)> visit) {
  if (tile.valid.empty())
    return;
  const bool byRows = execution.instruction.word<Attribute::Coalesce>() != Coalescing::Element;
  const Window table = windowOf(tensor);
  const Extent piece{1, byRows ? tile.valid.cols : 1};
  if (byRows)
    requireTableRows(execution, table, piece.cols);
  const int64_t piecesInTableRow = byRows ? 1 : table.cols.count;
  const int64_t piecesInTileRow = tile.valid.cols / piece.cols;

  thread_local WorkArray indexArray;
  const int64_t count = tile.valid.rows * piecesInTileRow;
  auto *indices = indexArray.of<uint32_t>(count);
  execution.gather(indexWindow(execution, tile.valid, byRows),
                   reinterpret_cast<std::byte *>(indices));
  for (int64_t next = 0; next < count; ++next) {
    std::optional<Window> place;
    if (const auto index =
            resolveIndex(execution, indices[next], table.rows.count * piecesInTableRow, byRows))
      place = table.slice({piece, *index / piecesInTableRow, *index % piecesInTableRow});
    visit(windowOf(tile, {piece, next / piecesInTileRow, next % piecesInTileRow}), place);
  }
}

} // namespace

void execMGather(Execution &execution) {
  const TileValue &tile = execution.tile(0);
  if (execution.isTile(2)) {
    VectorFrame frame(execution);
    frame.declareOutput(tile, tile.valid);
    frame.declareSource(execution.tile(2), execution.tile(2).valid, Aliasing::Never);
  }
  forEachIndexed(execution, tile, execution.tensor(1),
                 [&](const Window &part, const std::optional<Window> &place) {
                   if (place)
                     execution.copy(part, *place);
                   else
                     execution.fill(part, {0, part.type});
                 });
  if (execution.has(3))
    execution.clobber(windowOf(execution.tensor(3)));
}

void execMScatter(Execution &execution) {
  const std::optional<ReduceOp> combine = execution.instruction.word<Attribute::Combine>();
  forEachIndexed(execution, execution.tile(1), execution.tensor(0),
                 [&](const Window &part, const std::optional<Window> &place) {
                   if (place && combine)
                     execution.accumulate(
                         *place, execution.read(part) + bytesOf(part.type, part.offset(0, 0)),
                         *combine);
                   else if (place)
                     execution.copy(*place, part);
                 });
}

} // namespace ptovm
