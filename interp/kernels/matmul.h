// The product of two unpacked matrices. Each element is a sum that starts at 0 and takes one fused
// multiply-add for each k in ascending order; the addend comes last. A NaN result is canonical.
#pragma once

#include "interp/kernels/dispatch.h"

#include <cstddef>

namespace ptovm {

/// The columns of a panel, which is also the width of an accumulator's box.
inline constexpr int64_t panelWidth = 16;

/// 32-bit elements in panels of columns. Strides count bytes.
template <typename Byte>
struct PanelMatrix {
  Byte *data;
  int64_t rowStride;
  int64_t panelStride;
};

struct MatmulTask {
  int64_t rows;
  int64_t depth;
  int64_t panels;
  /// The factors are cells of 32 bits: an f32, or for `multiplyIntegers` two i16 of consecutive k.
  const uint32_t *left;  ///< `[rows][depth]`
  const uint32_t *right; ///< `[panels][depth][panelWidth]`
  /// Null for none. It may be the result itself.
  PanelMatrix<const std::byte> addend;
  PanelMatrix<std::byte> result;
  /// For `multiplyScaled`: `[rows][groups]` and `[panels][groups][panelWidth]`.
  const uint32_t *leftScales;
  const uint32_t *rightScales;
};

/// The elements along k that share an MX scale.
inline constexpr int64_t scaleGroupSize = 32;

struct MatmulKernels {
  void (*multiplyFloats)(const MatmulTask &task);
  /// The factors are whole numbers from -128 to 127. The sums are exact, and adding the i32 addend
  /// saturates.
  void (*multiplyIntegers)(const MatmulTask &task);
  /// The factors have at most 4 significant bits and the scales are powers of two. No term
  /// overflows or underflows before it is added.
  void (*multiplyScaled)(const MatmulTask &task);
  /// Makes cells for `multiplyIntegers` from `count` i8.
  void (*widenBytes)(std::byte *to, const std::byte *from, int64_t count);
};

PTOVM_SIMD_TABLE(MatmulKernels, matmulKernels)

} // namespace ptovm
