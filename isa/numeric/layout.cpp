#include "isa/numeric/layout.h"

namespace ptovm {

Extent boxOf(Layout layout, ElementType type, int64_t fractalBytes) {
  if (!isBoxed(layout))
    return {1, 1};
  const int64_t inner = fractalBytes == 1024 ? 16 : fractalBytes == 32 ? 2 : 256 / bitsOf(type);
  const bool byRows = layout == Layout::NZ || layout == Layout::ZZ;
  return byRows ? Extent{16, inner} : Extent{inner, 16};
}

MatrixLayout layOut(Layout layout, Extent shape, Extent box) {
  const auto [height, width] = box;
  const int64_t boxSize = height * width;
  switch (layout) {
  case Layout::ND:
    return {{1, shape.cols, 0}, {1, 1, 0}};
  case Layout::DN:
    return {{1, 1, 0}, {1, shape.rows, 0}};
  case Layout::NZ:
    return {{1, width, 0}, {width, shape.rows * width, 1}};
  case Layout::ZN:
    return {{height, shape.cols * height, 1}, {1, height, 0}};
  case Layout::ZZ:
    return {{height, shape.cols * height, width}, {width, boxSize, 1}};
  case Layout::NN:
    break;
  }
  return {{height, boxSize, 1}, {width, shape.rows * width, height}};
}

} // namespace ptovm
