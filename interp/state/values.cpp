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

std::string TensorValue::shapeText() const {
  std::string text;
  for (const Dimension &dimension : dimensions)
    text.append(text.empty() ? "" : " x ").append(std::to_string(dimension.extent));
  return text.empty() ? "1" : text;
}

} // namespace ptovm
