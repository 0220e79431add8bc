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

#ifdef __PTOVM_HOST__
extern "C" double sqrt(double) noexcept;
#else
// A template, so that it gives way to the overloads of <math.h>.
template <typename T, std::enable_if_t<std::is_same_v<T, float>, int> = 0>
PTOVM_INLINE T sqrt(T x) {
  return __builtin_sqrtf(x);
}
#endif
