// A matrix of elements anywhere in memory. Every layout of a tile and every strided view of GM is
// a window, so one routine copies between any two.
#pragma once

#include "interp/state/region.h"
#include "interp/state/values.h"

namespace ptovm {

/// Index `i` is `first + i` written in mixed radix. The outermost level has no upper limit.
struct Axis {
  int64_t count = 0;
  int64_t first = 0;
  llvm::SmallVector<Repeat, 2> levels; ///< Innermost first; strides in elements.
  Overhangs overhangs;                 ///< In terms of `first + i`.

  static Axis strided(int64_t count, int64_t stride) { return {count, 0, {{count, stride}}}; }
  int64_t offset(int64_t index) const;
};

struct Window {
  Buffer buffer;
  int64_t base = 0; ///< In bytes.
  ElementType type = ElementType::U8;
  Axis rows;
  Axis cols;
  std::optional<TileId> tile; ///< The name under which a scratchpad is accessed.

  Extent extent() const { return {rows.count, cols.count}; }
  /// In elements from `base`.
  int64_t offset(int64_t row, int64_t col) const { return rows.offset(row) + cols.offset(col); }
  /// The byte of the buffer in which an element starts.
  int64_t byteOffset(int64_t row, int64_t col) const {
    return base + (offset(row, col) * bitsOf(type) >> 3);
  }

  Window slice(Rect rect) const;
  Window transposed() const;
  /// Exactly its bytes; a 4-bit element counts as the byte that holds it.
  llvm::SmallVector<Region, 1> regions() const;
  bool sharesBytesWith(const Window &other) const;
};

Window windowOf(const TileValue &tile, Rect rect);
inline Window windowOf(const TileValue &tile) { return windowOf(tile, {tile.valid}); }

/// `count` consecutive elements of a tile's storage as one row, whatever its layout.
Window flatWindowOf(const TileValue &tile, int64_t firstElement, int64_t count);

/// The part of a tensor that pairs with `extent` elements of a tile in `tload` and `tstore`: from
/// an origin, that many; otherwise all, with leading dimensions folded into rows. Throws a fault
/// if they do not fit.
Window windowOf(const TensorValue &tensor, Extent extent);

/// The same, but empty if the shapes differ.
std::optional<Window> findWindowOf(const TensorValue &tensor, Extent extent);

/// The whole of a tensor that has no boxes, with leading dimensions as further columns.
Window windowOfColumns(const TensorValue &tensor);

/// The whole tensor, with its last dimension as the columns.
Window windowOf(const TensorValue &tensor);

/// The row and column of the element in which a byte of the buffer lies.
std::optional<std::pair<int64_t, int64_t>> findElementAt(const Window &window, int64_t byte);

} // namespace ptovm
