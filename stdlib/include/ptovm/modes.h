// The mode registers of a core. They always hold their defaults: a call that would change what a
// later instruction does is refused.
#pragma once

#include "operands.h"

PTOVM_INLINE void set_mask_norm() {}

PTOVM_INLINE void set_mask_count() {
  __ptovm_refuse("set_mask_count is not supported: ptovm has no vector mask. Give the tiles a "
                 "valid region instead");
}

PTOVM_INLINE void set_vector_mask(uint64_t high, uint64_t low) {
  if ((high & low) != UINT64_MAX)
    __ptovm_refuse("set_vector_mask is supported only with a full mask, (-1, -1). Give the tiles a "
                   "valid region instead");
}

PTOVM_INLINE void set_atomic_none() {}

// The type matters only once an operation is chosen.
PTOVM_INLINE void set_atomic_f32() {}
PTOVM_INLINE void set_atomic_f16() {}
PTOVM_INLINE void set_atomic_bf16() {}
PTOVM_INLINE void set_atomic_s32() {}
PTOVM_INLINE void set_atomic_s16() {}
PTOVM_INLINE void set_atomic_s8() {}

PTOVM_INLINE void set_atomic_add() {
  __ptovm_refuse("set_atomic_add is not supported: give TSTORE the argument AtomicType::AtomicAdd");
}
PTOVM_INLINE void set_atomic_max() { __ptovm_refuse("set_atomic_max is not supported"); }
PTOVM_INLINE void set_atomic_min() { __ptovm_refuse("set_atomic_min is not supported"); }

PTOVM_INLINE constexpr uint64_t sbitset0(uint64_t bits, int bit) { return bits & ~(1UL << bit); }
PTOVM_INLINE constexpr uint64_t sbitset1(uint64_t bits, int bit) { return bits | 1UL << bit; }

PTOVM_INLINE uint64_t get_ctrl() { return 0; }

PTOVM_INLINE void set_ctrl(uint64_t bits) {
  if (bits != get_ctrl())
    __ptovm_refuse("set_ctrl cannot change a mode: ptovm has no control register");
}
