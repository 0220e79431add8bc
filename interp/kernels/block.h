// Matrices in host memory whose rows are contiguous: the operands of the row kernels.
#pragma once

#include "isa/numeric/layout.h"
#include "isa/numeric/scalar.h"

namespace ptovm {

/// A source. It has the extent of the `BlockOut` that it is used with.
struct BlockIn {
  const std::byte *data = nullptr;
  int64_t pitch = 0; ///< Bytes from a row to the next. With 0, one row serves for all.
  ElementType type = ElementType::U8;
  bool isSplat = false; ///< The first element of a row serves for the whole row.

  Scalar at(int64_t row, int64_t col) const {
    return loadElement(data + row * pitch, isSplat ? 0 : col, type);
  }
  /// The part that starts at an element.
  BlockIn from(int64_t row, int64_t col) const {
    return {data + row * pitch + (isSplat ? 0 : bytesOf(type, col)), pitch, type, isSplat};
  }
  BlockIn firstColumnEverywhere() const { return {data, pitch, type, true}; }
  BlockIn firstRowEverywhere() const { return {data, 0, type, isSplat}; }
};

struct BlockOut {
  std::byte *data = nullptr;
  int64_t pitch = 0;
  ElementType type = ElementType::U8;
  Extent extent;

  operator BlockIn() const { return {data, pitch, type}; }
  void set(int64_t row, int64_t col, Scalar value) const {
    storeElement(data + row * pitch, col, value);
  }
  BlockOut slice(Rect rect) const {
    return {data + rect.row * pitch + bytesOf(type, rect.col), pitch, type, rect.extent};
  }
};

} // namespace ptovm
