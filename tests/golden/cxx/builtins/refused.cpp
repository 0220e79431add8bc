// What would give wrong values if it were ignored is refused at its line.
// ;; run: --arch a5
#include <pto/pto-inst.hpp>

__global__ AICORE void refused() {
  __ubuf__ float *ub = nullptr;
  vadd(ub, ub, ub, 1, 1, 1, 1, 8, 8, 8);   // ;; error: vadd is a raw vector intrinsic
  vconv_f322s32r(ub, ub, 1, 1, 1, 8, 8);   // ;; error: vconv_f322s32r is a raw vector intrinsic
  mad(ub, ub, ub, 16, 16, 16, 0, 0, 0, 1); // ;; error: mad is a raw cube intrinsic
  __VEC_SCOPE__ {                          // ;; error: __VEC_SCOPE__ starts register-level code
    RegTensor<float> lanes;
    static_assert(sizeof(lanes) == 256);
    vlds(lanes, ub, 0, NORM);
  }
}
