// The library's helpers for the vector mask. As with `set_vector_mask`, only a full mask runs.
#pragma once

#include "../modes.h"

namespace pto {

PTOVM_INLINE void SetContinuousMask(unsigned lanes) {
  if (lanes < 128)
    __ptovm_refuse("SetContinuousMask is supported only with a full mask. Give the tiles a valid "
                   "region instead");
}

template <typename T>
PTOVM_INLINE void SetContMaskByDType(unsigned lanes) {
  SetContinuousMask(lanes);
}

template <typename T>
PTOVM_INLINE void SetFullVecMaskByDType() {}

PTOVM_INLINE void SetVectorCount(uint64_t) {
  __ptovm_refuse("SetVectorCount is not supported: ptovm has no vector mask. Give the tiles a "
                 "valid region instead");
}

} // namespace pto
