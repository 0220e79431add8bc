// Transposition of small matrices, which every change between row and column order comes down to.
#pragma once

#include "interp/kernels/dispatch.h"

#include <cstddef>

namespace ptovm {

/// Row i of `from` becomes column i of `to`. Pitches count bytes, and the two do not overlap.
struct TransposeTask {
  std::byte *to;
  int64_t toPitch;
  const std::byte *from;
  int64_t fromPitch;
  int64_t rows; ///< Of `from`, as is `cols`.
  int64_t cols;
};

struct TransposeKernels {
  /// For elements of 1, 2, 4 and 8 bytes.
  void (*bySizeLog2[4])(const TransposeTask &task);
};

PTOVM_SIMD_TABLE(TransposeKernels, transposeKernels)

} // namespace ptovm
