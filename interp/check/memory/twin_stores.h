// Both vector cores of a block run one code. Where they store the same bytes to the same place, as
// an unsplit FIFO makes them do on a2a3, the order of the two cannot matter.
#pragma once

#include "interp/check/clock/touch.h"
#include "interp/engine/machine.h"

namespace ptovm {

/// What `Touch::twinDigest` holds for an access that has just completed. It is 0 if all the
/// elements are equal, since zero inputs would then hide a forgotten offset.
uint64_t twinDigestOf(const Machine &machine, CoreId core, const Access &access);

inline bool areTwinStores(const Touch &a, const Touch &b) {
  return a.twinDigest != 0 && a.twinDigest == b.twinDigest && a.instruction == b.instruction &&
         a.core() != b.core();
}

} // namespace ptovm
