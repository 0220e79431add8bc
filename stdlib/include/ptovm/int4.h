// The 4-bit integer of the tile API and of Ascend C.
#pragma once

#include "element_types.h"

namespace pto {

struct int4b_t {
  uint8_t storage;

  int4b_t() = default;
  PTOVM_INLINE explicit int4b_t(int32_t value) : storage(static_cast<uint8_t>(value & 15)) {}
  PTOVM_INLINE operator int8_t() const { return static_cast<int8_t>(((storage & 15) ^ 8) - 8); }
};

} // namespace pto

namespace ptovm_kit {
PTOVM_ELEMENT_WORD(pto::int4b_t, "i4");
template <>
inline constexpr int elementBits<pto::int4b_t> = 4;
} // namespace ptovm_kit
