#include "interp/semantics/move_support.h"

#include <algorithm>

namespace ptovm {
namespace {

bool isSamePlace(const Window &a, const Window &b) {
  const int64_t row = a.rows.count - 1;
  const int64_t col = a.cols.count - 1;
  return a.extent() == b.extent() && a.byteOffset(0, 0) == b.byteOffset(0, 0) &&
         a.byteOffset(row, 0) == b.byteOffset(row, 0) &&
         a.byteOffset(0, col) == b.byteOffset(0, col);
}

} // namespace

Window windowInside(const Execution &execution, const TileValue &tile, Rect rect) {
  const Extent shape = tile.type.shape;
  if (rect.row < 0 || rect.col < 0 || rect.row > shape.rows - rect.extent.rows ||
      rect.col > shape.cols - rect.extent.cols)
    throw Fault(Code::OutOfBounds,
                formatText("{} needs {} x {} elements from [{}, {}] of {}, which is {} x {}",
                           execution.mnemonic(), rect.extent.rows, rect.extent.cols, rect.row,
                           rect.col, execution.nameOf(tile), shape.rows, shape.cols));
  return windowOf(tile, rect);
}

Extent smallerOf(Extent a, Extent b) {
  return {std::min(a.rows, b.rows), std::min(a.cols, b.cols)};
}

void checkDisjoint(Execution &execution, const Window &written, const Window &other,
                   Aliasing aliasing) {
  if (!execution.isObserved() || written.buffer != other.buffer || written.extent().empty() ||
      (aliasing == Aliasing::ExactOnly && isSamePlace(written, other)))
    return;
  for (const Region &one : written.regions())
    for (const Region &another : other.regions())
      if (const ByteRange shared = one.firstOverlap(another); !shared.empty())
        return execution.complain(Code::TileOverlap,
                                  formatText("{} writes %{}, which overlaps %{} at byte {} of {}",
                                             execution.mnemonic(),
                                             execution.module.tiles[*written.tile].name,
                                             execution.module.tiles[*other.tile].name, shared.begin,
                                             nameOf(written.buffer.space())),
                                  "give the two tiles separate places");
}

std::byte *WorkArray::bytes(int64_t size) {
  const size_t count = static_cast<size_t>(size) / sizeof(Line) + 1;
  if (lines_.size() < count)
    lines_.resize(count);
  return lines_.front().bytes;
}

} // namespace ptovm
