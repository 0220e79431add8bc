// The mode registers of a core: the vector mask, the atomic mode and the control register.
#pragma once

#include "operands.h"

PTOVM_INLINE void set_mask_norm() { __ptovm_do("set_mask_norm"); }
PTOVM_INLINE void set_mask_count() { __ptovm_do("set_mask_count"); }
PTOVM_INLINE void set_vector_mask(uint64_t high, uint64_t low) {
  __ptovm_do("set_vector_mask", __ptovm_int(static_cast<long>(high)),
             __ptovm_int(static_cast<long>(low)));
}

PTOVM_INLINE void set_atomic_none() { __ptovm_do("set_atomic_none"); }
PTOVM_INLINE void set_atomic_add() { __ptovm_do("set_atomic_add"); }
PTOVM_INLINE void set_atomic_max() { __ptovm_do("set_atomic_max"); }
PTOVM_INLINE void set_atomic_min() { __ptovm_do("set_atomic_min"); }

PTOVM_INLINE void set_atomic_f32() { __ptovm_do("set_atomic_type.f32"); }
PTOVM_INLINE void set_atomic_f16() { __ptovm_do("set_atomic_type.f16"); }
PTOVM_INLINE void set_atomic_bf16() { __ptovm_do("set_atomic_type.bf16"); }
PTOVM_INLINE void set_atomic_s32() { __ptovm_do("set_atomic_type.i32"); }
PTOVM_INLINE void set_atomic_s16() { __ptovm_do("set_atomic_type.i16"); }
PTOVM_INLINE void set_atomic_s8() { __ptovm_do("set_atomic_type.i8"); }

PTOVM_INLINE constexpr uint64_t sbitset0(uint64_t bits, int bit) { return bits & ~(1UL << bit); }
PTOVM_INLINE constexpr uint64_t sbitset1(uint64_t bits, int bit) { return bits | 1UL << bit; }

PTOVM_INLINE uint64_t get_ctrl() { return 0; }

PTOVM_INLINE void set_ctrl(uint64_t bits) {
  if (bits != get_ctrl())
    __ptovm_refuse("set_ctrl cannot change a mode: ptovm has no control register");
}
