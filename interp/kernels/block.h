// Matrices in host memory whose rows are contiguous: the operands of the row kernels.
#pragma once

#include "isa/numeric/layout.h"
#include "isa/numeric/scalar.h"

#include <exception>

namespace ptovm {

/// Thrown at a look at values that another thread is to compute. The instruction then starts again.
struct ValuesNeeded : std::exception {};

/// A source. It has the extent of the `BlockOut` that it is used with.
struct BlockIn {
  const std::byte *data = nullptr;
  int64_t pitch = 0; ///< Bytes from a row to the next. With 0, one row serves for all.
  ElementType type = ElementType::U8;
  bool isSplat = false; ///< The first element of a row serves for the whole row.
  bool isLater = false; ///< Its values are still to come, and `data` must not be used.

  Scalar at(int64_t row, int64_t col) const {
    if (isLater)
      throw ValuesNeeded();
    return loadElement(data + row * pitch, isSplat ? 0 : col, type);
  }
  /// The part that starts at an element.
  BlockIn from(int64_t row, int64_t col) const {
    return {data + row * pitch + (isSplat ? 0 : bytesOf(type, col)), pitch, type, isSplat, isLater};
  }
  BlockIn firstColumnEverywhere() const { return {data, pitch, type, true, isLater}; }
  BlockIn firstRowEverywhere() const { return {data, 0, type, isSplat, isLater}; }
};

struct BlockOut {
  std::byte *data = nullptr;
  int64_t pitch = 0;
  ElementType type = ElementType::U8;
  Extent extent;
  bool isLater = false; ///< Its values are still to come, so the kernels do nothing.

  operator BlockIn() const { return {data, pitch, type, false, isLater}; }
  void set(int64_t row, int64_t col, Scalar value) const {
    if (isLater)
      throw ValuesNeeded();
    storeElement(data + row * pitch, col, value);
  }
  BlockOut slice(Rect rect) const {
    return {data + rect.row * pitch + bytesOf(type, rect.col), pitch, type, rect.extent, isLater};
  }
};

} // namespace ptovm
