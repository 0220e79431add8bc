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

// The pack makes these give way to the standard library's and to a kernel's own templates.
template <typename T, typename... None, std::enable_if_t<std::is_integral_v<T>, int> = 0>
PTOVM_INLINE constexpr auto abs(T x, None...) {
  return x < 0 ? -x : x;
}

#ifdef __PTOVM_HOST__
// Host code keeps the precision of C's.
extern "C" double sqrt(double) noexcept;
#else
template <typename T, typename... None, std::enable_if_t<std::is_same_v<T, float>, int> = 0>
PTOVM_INLINE T sqrt(T x, None...) {
  return __builtin_sqrtf(x);
}
#endif
