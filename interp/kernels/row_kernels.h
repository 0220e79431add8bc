// What kernels/simd/ offers for elementwise work and conversions, and how it is called.
#pragma once

#include "interp/kernels/dispatch.h"
#include "interp/kernels/elementwise.h"
#include "isa/numeric/exact.h"

namespace ptovm {

struct RowKernelCall {
  BlockOut out;
  BlockIn in[3];
  // For conversions only.
  Rounding rounding = Rounding::Rint;
  Saturation saturation = Saturation::Off;
  FloatFormat format{}; ///< Of `out`.
};

/// Takes only rows that are a whole number of vectors.
using RowKernel = void (*)(const RowKernelCall &call);

/// Each function returns null where only the scalar definition exists.
struct MapKernels {
  int64_t lanes;
  RowKernel (*findMap)(MapOp op, ElementType type);
  /// The kernel reads each pair as one element of twice the size.
  RowKernel (*findPairs)(MapOp op, ElementType type);
};
PTOVM_SIMD_TABLE(MapKernels, mapKernels)

struct ConversionKernels {
  /// To f32.
  RowKernel (*findWidening)(ElementType from);
  /// From f32.
  RowKernel (*findNarrowing)(ElementType to, Rounding rounding, Saturation saturation);
  RowKernel roundToIntegral;
};
PTOVM_SIMD_TABLE(ConversionKernels, conversionKernels)

/// Runs a kernel over any extent, and touches no byte outside the blocks.
void runRowKernel(RowKernel kernel, RowKernelCall call);

constexpr ElementType unsignedTypeOf(unsigned bits) {
  if (bits <= 16)
    return bits == 8 ? ElementType::U8 : ElementType::U16;
  return bits == 32 ? ElementType::U32 : ElementType::U64;
}

} // namespace ptovm
