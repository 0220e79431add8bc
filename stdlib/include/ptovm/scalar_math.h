// The arithmetic on single numbers that needs no header.
#pragma once

#include "element_types.h"

// With two types, these give way to `std::min` and to a kernel's own functions.
template <typename A, typename B>
PTOVM_INLINE constexpr auto min(A a, B b) {
  return b < a ? b : a;
}

template <typename A, typename B>
PTOVM_INLINE constexpr auto max(A a, B b) {
  return a < b ? b : a;
}
