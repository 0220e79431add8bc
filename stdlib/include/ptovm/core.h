// Which core this is.
#pragma once

#include "operands.h"

PTOVM_INLINE int64_t get_block_idx() { return __ptovm_special("block"); }
PTOVM_INLINE int64_t get_block_num() { return __ptovm_special("blocks"); }
PTOVM_INLINE int64_t get_subblockid() { return __ptovm_special("sub"); }
PTOVM_INLINE int64_t get_subblockdim() { return __ptovm_special("subs"); }

namespace ptovm_kit {

// Objects rather than macros, since kernels give these names to variables of their own.
struct BlockIndex {
  PTOVM_INLINE operator int64_t() const { return get_block_idx(); }
};
struct BlockCount {
  PTOVM_INLINE operator int64_t() const { return get_block_num(); }
};

inline int64_t clockReadings = 0;

} // namespace ptovm_kit

inline constexpr ptovm_kit::BlockIndex block_idx;
inline constexpr ptovm_kit::BlockCount block_num;

/// The machine has no clock. Each reading is one more than the last, so that a delay loop ends.
PTOVM_INLINE int64_t get_sys_cnt() { return ++ptovm_kit::clockReadings; }

PTOVM_INLINE void trap() {
  __ptovm_do("assert", __ptovm_int(0), __ptovm_text("trap() was called"));
}
