// What would give wrong values if it were ignored is refused at its line.
// ;; run: --arch a5
#include <pto/pto-inst.hpp>

__global__ AICORE void refused() {
  set_mask_norm();
  set_vector_mask(-1, -1);
  set_atomic_none();
  __ubuf__ float *ub = nullptr;
  set_vector_mask(0, 15); // ;; error: only with a full mask
  pto::SetContinuousMask(128);
  pto::SetContinuousMask(5);               // ;; error: only with a full mask
  pto::SetVectorCount(5);                  // ;; error: SetVectorCount is not supported
  set_mask_count();                        // ;; error: set_mask_count is not supported
  set_atomic_add();                        // ;; error: set_atomic_add is not supported
  vadd(ub, ub, ub, 1, 1, 1, 1, 8, 8, 8);   // ;; error: vadd is a raw vector intrinsic
  vconv_f322s32r(ub, ub, 1, 1, 1, 8, 8);   // ;; error: vconv_f322s32r is a raw vector intrinsic
  mad(ub, ub, ub, 16, 16, 16, 0, 0, 0, 1); // ;; error: mad is a raw cube intrinsic
  __VEC_SCOPE__ {                          // ;; error: __VEC_SCOPE__ starts register-level code
    RegTensor<float> lanes;
    static_assert(sizeof(lanes) == 256);
    vlds(lanes, ub, 0, NORM);
  }
}
