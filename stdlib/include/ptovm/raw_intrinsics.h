// The compiler's own vector and cube instructions. A kernel that reaches one is refused, so the
// other kernels of its file still run.
#pragma once

#include "machine.h"

#define PTOVM_REFUSED(name, reason)                                                                \
  PTOVM_INLINE void name(...) { __ptovm_refuse(#name reason); }

#define PTOVM_V(name)                                                                              \
  PTOVM_REFUSED(name,                                                                              \
                " is a raw vector intrinsic, which ptovm does not run: use a tile instruction")
#define PTOVM_M(name)                                                                              \
  PTOVM_REFUSED(name, " is a raw cube intrinsic, which ptovm does not run: use a tile "            \
                      "instruction")

// clang-format off
#define PTOVM_COMPARE(name) PTOVM_V(name##_eq) PTOVM_V(name##_ne) PTOVM_V(name##_lt) \
                            PTOVM_V(name##_le) PTOVM_V(name##_gt) PTOVM_V(name##_ge)
#define PTOVM_CONVERT(types) PTOVM_V(vconv_##types) PTOVM_V(vconv_##types##a) \
  PTOVM_V(vconv_##types##c) PTOVM_V(vconv_##types##f) PTOVM_V(vconv_##types##r) \
  PTOVM_V(vconv_##types##z)

// In a namespace, so that a program may have its own function of such a name.
namespace ptovm_refused {
PTOVM_V(vabs) PTOVM_V(vadd) PTOVM_V(vadddeqrelu) PTOVM_V(vaddrelu) PTOVM_V(vadds) PTOVM_V(vand)
PTOVM_V(vaxpy) PTOVM_V(vbitsort) PTOVM_V(vbrcb) PTOVM_V(vcadd) PTOVM_V(vcgadd) PTOVM_V(vcgmax)
PTOVM_V(vcgmin) PTOVM_V(vcmax) PTOVM_V(vcmin) PTOVM_V(vcopy) PTOVM_V(vcpadd) PTOVM_V(vdiv)
PTOVM_V(vector_dup) PTOVM_V(vexp) PTOVM_V(vgather) PTOVM_V(vgatherb) PTOVM_V(vln) PTOVM_V(vlrelu)
PTOVM_V(vmadd) PTOVM_V(vmaddrelu) PTOVM_V(vmax) PTOVM_V(vmaxs) PTOVM_V(vmin) PTOVM_V(vmins)
PTOVM_V(vmla) PTOVM_V(vmrgsort4) PTOVM_V(vmul) PTOVM_V(vmuls) PTOVM_V(vnot) PTOVM_V(vor)
PTOVM_V(vrec) PTOVM_V(vreducev2) PTOVM_V(vrelu) PTOVM_V(vrsqrt) PTOVM_V(vsel) PTOVM_V(vshl)
PTOVM_V(vshr) PTOVM_V(vsqrt) PTOVM_V(vsub) PTOVM_V(vsubrelu) PTOVM_V(vtranspose)
PTOVM_V(get_cmpmask) PTOVM_V(set_cmpmask) PTOVM_V(set_va_reg_sb) PTOVM_V(scatter_vnchwconv_b8)
PTOVM_V(scatter_vnchwconv_b16) PTOVM_V(scatter_vnchwconv_b32) PTOVM_V(vconv_bf162f32)
PTOVM_V(vconv_deq) PTOVM_V(vconv_f162f32) PTOVM_V(vconv_f322f16o) PTOVM_V(vconv_s162f32)
PTOVM_V(vconv_s322s16) PTOVM_V(vconv_s322s64) PTOVM_V(vconv_s42f16) PTOVM_V(vconv_s642s32)
PTOVM_V(vconv_s82f16) PTOVM_V(vconv_u82f16)
PTOVM_COMPARE(vcmp) PTOVM_COMPARE(vcmps) PTOVM_COMPARE(vcmpv) PTOVM_COMPARE(vcmpvs)
PTOVM_CONVERT(bf162s32) PTOVM_CONVERT(f162s16) PTOVM_CONVERT(f162s32) PTOVM_CONVERT(f162s4)
PTOVM_CONVERT(f162s8) PTOVM_CONVERT(f162u8) PTOVM_CONVERT(f322bf16) PTOVM_CONVERT(f322f16)
PTOVM_CONVERT(f322f32) PTOVM_CONVERT(f322s16) PTOVM_CONVERT(f322s32) PTOVM_CONVERT(f322s64)
PTOVM_CONVERT(s162f16) PTOVM_CONVERT(s322f32) PTOVM_CONVERT(s642f32)
PTOVM_M(mad) PTOVM_M(load_cbuf_to_ca) PTOVM_M(load_cbuf_to_cb) PTOVM_M(load_cbuf_to_ca_transpose)
PTOVM_M(load_cbuf_to_cb_transpose) PTOVM_M(img2colv2_cbuf_to_ca) PTOVM_M(img2colv2_cbuf_to_cb)
} // namespace ptovm_refused
// clang-format on

using namespace ptovm_refused;

#undef PTOVM_V
#undef PTOVM_M
#undef PTOVM_COMPARE
#undef PTOVM_CONVERT
