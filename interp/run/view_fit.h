// Whether a flat input is what a view of it, from its first byte, says it is.
#pragma once

#include "interp/state/values.h"

namespace ptovm {

enum class ViewFit : uint8_t {
  Fits,       ///< Or nothing says otherwise.
  Shorter,    ///< The view reaches past the input's end.
  Longer,     ///< The view has no gaps, and ends before the input does.
  Transposed, ///< The same extents in another order.
  OtherShape, ///< The same length, but neither shape only merges or splits the other's rows.
};

/// `shape` is empty for an input that has only a length.
ViewFit fitOfView(const TensorValue &view, int64_t inputBytes, llvm::ArrayRef<int64_t> shape);

/// How many elements lie from its first to its last, with the gaps.
int64_t reachOf(const TensorValue &view);

/// The shape of the row-major array that the view is all of, or a corner of, without extents of 1.
/// Empty if its strides are those of no such array.
std::vector<int64_t> arrayShapeOf(const TensorValue &view);

} // namespace ptovm
