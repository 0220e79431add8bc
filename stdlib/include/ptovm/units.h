// Counts that are rounded up to blocks, fractals and other units.
#pragma once

#include "machine.h"

namespace ptovm_kit {

PTOVM_INLINE constexpr long unitsIn(long count, long unit) { return (count + unit - 1) / unit; }
PTOVM_INLINE constexpr long wholeUnits(long count, long unit) {
  return unitsIn(count, unit) * unit;
}

} // namespace ptovm_kit
