// How the elements of a tile lie in its buffer.
#pragma once

#include "isa/numeric/element_type.h"
#include "isa/support/ids.h"
#include "isa/support/words.h"

#include <algorithm>

namespace ptovm {

/// `ND` is row-major and `DN` column-major. The others are boxed: the first letter orders the
/// boxes and the second the elements of a box, Z by rows and N by columns.
enum class Layout : uint8_t { ND, DN, NZ, ZN, ZZ, NN };
inline constexpr llvm::StringLiteral layoutWords = "nd dn nz zn zz nn";

inline llvm::StringRef nameOf(Layout layout) { return wordAt(layoutWords, indexOf(layout)); }
constexpr bool isBoxed(Layout layout) { return layout >= Layout::NZ; }

struct Extent {
  int64_t rows = 0;
  int64_t cols = 0;

  bool empty() const { return rows == 0 || cols == 0; }
  bool operator==(const Extent &) const = default;
};

/// The top-left part that both cover.
constexpr Extent commonExtent(Extent a, Extent b) {
  return {std::min(a.rows, b.rows), std::min(a.cols, b.cols)};
}

struct Rect {
  Extent extent;
  int64_t row = 0;
  int64_t col = 0;
};

/// Index `i` lies `(i / box) * boxStride + (i % box) * stride` elements along an axis.
struct AxisLayout {
  int64_t box = 1;
  int64_t boxStride = 0;
  int64_t stride = 0;

  int64_t offset(int64_t index) const { return index / box * boxStride + index % box * stride; }
  /// The highest offset of `count` indices. Where boxes overlap it is not that of the last.
  int64_t reach(int64_t count) const {
    return std::max(offset(count - 1), count > box ? offset(count / box * box - 1) : 0);
  }
};

struct MatrixLayout {
  AxisLayout rows;
  AxisLayout cols;

  int64_t offset(int64_t row, int64_t col) const { return rows.offset(row) + cols.offset(col); }
};

/// The rows and columns of one box of `fractalBytes` (32, 512 or 1024); 1 x 1 if not boxed.
Extent boxOf(Layout layout, ElementType type, int64_t fractalBytes);

/// The element offsets of a matrix whose allocated shape is `shape`.
MatrixLayout layOut(Layout layout, Extent shape, Extent box);

} // namespace ptovm
