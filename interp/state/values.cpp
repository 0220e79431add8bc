#include "interp/state/values.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {

int64_t TensorValue::elementCount() const {
  int64_t count = 1;
  for (const Dimension &dimension : dimensions)
    count *= dimension.extent;
  return count;
}

int64_t TensorValue::offsetOf(int64_t flatIndex) const {
  int64_t offset = startsAtOddNibble ? 1 : 0;
  for (const Dimension &dimension : llvm::reverse(dimensions)) {
    offset += flatIndex % dimension.extent * dimension.stride;
    flatIndex /= dimension.extent;
  }
  return offset;
}

void TensorValue::advance(int64_t elements) {
  const int64_t bits = (elements + (startsAtOddNibble ? 1 : 0)) * bitsOf(type);
  address = address + (bits >> 3);
  startsAtOddNibble = (bits & 7) != 0;
}

void TensorValue::narrow(size_t axis, int64_t start, int64_t length) {
  advance(start * dimensions[axis].stride);
  const int64_t old = std::exchange(dimensions[axis].extent, length);
  if (old == length)
    return;
  // Dimensions of extent 1 may have come or gone, so an overhang is known by its place in the
  // order.
  for (Overhang &overhang : overhangs) {
    const int64_t inner = elementsPerIndex(axis);
    if (overhang.inner == inner && overhang.length == old) {
      overhang.start += start;
      overhang.length = length;
    } else if (overhang.inner > inner) {
      overhang.inner = overhang.inner / old * length;
    }
  }
}

int64_t TensorValue::elementsPerIndex(size_t axis) const {
  int64_t count = 1;
  for (const Dimension &dimension : llvm::drop_begin(dimensions, axis + 1))
    count *= dimension.extent;
  return count;
}

std::string TensorValue::shapeText() const {
  std::string text;
  for (const Dimension &dimension : dimensions)
    text.append(text.empty() ? "" : " x ").append(std::to_string(dimension.extent));
  return text.empty() ? "1" : text;
}

} // namespace ptovm
