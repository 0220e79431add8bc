// What the wrappers of the vector instructions share.
#pragma once

#include "recast.h"

/// The name by which the vendor's library calls an instruction itself. Some kernels do too.
#define PTOVM_INNER_NAME(NAME)                                                                     \
  template <auto... Algorithm, typename... Operands>                                               \
  PTOVM_INLINE void NAME##_IMPL(Operands &&...operands) {                                          \
    NAME<Algorithm...>(operands...);                                                               \
  }

namespace ptovm_kit {

PTOVM_INLINE Operand comparison(pto::CmpMode mode) {
  return word("cmp", "eq ne lt le gt ge", mode);
}

template <auto Algorithm>
PTOVM_INLINE Operand precision() {
  return switchIf("hp", static_cast<int>(Algorithm) != 0);
}

} // namespace ptovm_kit
