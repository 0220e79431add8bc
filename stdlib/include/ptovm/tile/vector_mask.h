// The library's helpers for the vector mask.
#pragma once

#include "../modes.h"

namespace pto {

/// Turns on the first lanes, of 128.
PTOVM_INLINE void SetContinuousMask(unsigned lanes) {
  const unsigned highLanes = lanes > 64 ? lanes - 64 : 0;
  set_vector_mask(highLanes >= 64 ? UINT64_MAX : (1UL << highLanes) - 1,
                  lanes >= 64 ? UINT64_MAX : (1UL << lanes) - 1);
}

template <typename T>
PTOVM_INLINE void SetContMaskByDType(unsigned lanes) {
  SetContinuousMask(lanes);
}

template <typename T>
PTOVM_INLINE void SetFullVecMaskByDType() {
  set_vector_mask(UINT64_MAX, UINT64_MAX);
}

PTOVM_INLINE void SetVectorCount(uint64_t count) { set_vector_mask(0, count); }

} // namespace pto
