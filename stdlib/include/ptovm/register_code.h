// a5's register-level and SIMT code, which is refused. The usual names of register-level code are
// declared, so that the other kernels of its file still run.
#pragma once

#include "element_types.h"
#include "raw_intrinsics.h"

#define __VEC_SCOPE__                                                                              \
  if (__ptovm_refuse("__VEC_SCOPE__ starts register-level code, which ptovm does not run: use "    \
                     "tile instructions"),                                                         \
      false)
#define __simd_vf__
#define __simd_callee__

#define __simt_vf__ _Pragma("GCC error \"__simt_vf__ marks SIMT code, which ptovm does not run\"")
#define __simt_callee__                                                                            \
  _Pragma("GCC error \"__simt_callee__ marks SIMT code, which ptovm does not run\"")
#define LAUNCH_BOUND(threads)

#if defined(__NPU_ARCH__) && __NPU_ARCH__ != 2201
#define PTOVM_R(name)                                                                              \
  PTOVM_REFUSED(name, " is register-level code, which ptovm does not run: use a tile instruction")

namespace ptovm_refused {

template <typename T>
struct RegTensor {
  char bytes[256];
};
struct MaskReg {};
struct UnalignReg {};
using vector_bool = MaskReg;
using vector_align = UnalignReg;
using vector_s8 = RegTensor<int8_t>;
using vector_u8 = RegTensor<uint8_t>;
using vector_s16 = RegTensor<int16_t>;
using vector_u16 = RegTensor<uint16_t>;
using vector_s32 = RegTensor<int32_t>;
using vector_u32 = RegTensor<uint32_t>;
using vector_f16 = RegTensor<half>;
using vector_bf16 = RegTensor<bfloat16_t>;
using vector_f32 = RegTensor<float>;

#define PTOVM_PREDICATE(name)                                                                      \
  PTOVM_INLINE MaskReg name(...) {                                                                 \
    __ptovm_refuse(#name " is register-level code, which ptovm does not run");                     \
    return {};                                                                                     \
  }

// clang-format off
enum RegisterOption {
  MODE_ZEROING, MODE_MERGING, NORM, NORM_B8, NORM_B16, NORM_B32, BRC_B8, BRC_B16, BRC_B32, UNPK_B8,
  UNPK_B16, PK_B16, PK_B32, PART_EVEN, PART_ODD, PAT_ALL, POST_UPDATE, VST_VLD, VLD_VST, VST_VST,
  DINTLV_B8, DINTLV_B16, DINTLV_B32, INTLV_B8, INTLV_B16, INTLV_B32
};

template <typename T>
PTOVM_PREDICATE(CreatePredicate)
PTOVM_PREDICATE(pset_b8) PTOVM_PREDICATE(pset_b16) PTOVM_PREDICATE(pset_b32) PTOVM_PREDICATE(plt_b8)
PTOVM_PREDICATE(plt_b16) PTOVM_PREDICATE(plt_b32)
PTOVM_R(mem_bar) PTOVM_R(pand) PTOVM_R(pnot) PTOVM_R(por) PTOVM_R(psel) PTOVM_R(pxor) PTOVM_R(plds)
PTOVM_R(psts) PTOVM_R(ppack) PTOVM_R(punpack) PTOVM_R(vaddc) PTOVM_R(vbr) PTOVM_R(vci) PTOVM_R(vcvt)
PTOVM_R(vdintlv) PTOVM_R(vdup) PTOVM_R(vgather2) PTOVM_R(vintlv) PTOVM_R(vldas) PTOVM_R(vlds)
PTOVM_R(vldus) PTOVM_R(vmov) PTOVM_R(vmula) PTOVM_R(vmull) PTOVM_R(vneg) PTOVM_R(vpack)
PTOVM_R(vprelu) PTOVM_R(vscatter) PTOVM_R(vselr) PTOVM_R(vshls) PTOVM_R(vshrs) PTOVM_R(vsqz)
PTOVM_R(vsstb) PTOVM_R(vstar) PTOVM_R(vstas) PTOVM_R(vsts) PTOVM_R(vstur) PTOVM_R(vstus)
PTOVM_R(vsubc) PTOVM_R(vtrc) PTOVM_R(vxor)
// clang-format on

} // namespace ptovm_refused

#undef PTOVM_R
#undef PTOVM_PREDICATE
#endif
