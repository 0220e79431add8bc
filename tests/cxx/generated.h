// What the programs of scalar_programs.py start with, on ptovm and on the host.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstring>

void runCases(uint64_t seed, uint8_t *gm, uint8_t *ub);

#ifdef __PTOVM__
__global__ void generated(__gm__ uint8_t *gm, uint64_t seed) { runCases(seed, gm, nullptr); }
#else
#include <cstdlib>

using half = _Float16;
using bfloat16_t = __bf16;

// GCC 12's library lacks it.
extern "C" __bf16 __truncsfbf2(float value) {
  const auto bits = __builtin_bit_cast(uint32_t, value);
  const uint32_t rounded = value != value ? 0x7FC0 : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
  return __builtin_bit_cast(__bf16, static_cast<uint16_t>(rounded));
}

int main(int, char **arguments) {
  alignas(512) static uint8_t gm[4096], ub[4096];
  runCases(std::strtoull(arguments[1], nullptr, 10), gm, ub);
}
#endif

/// Bits of which the compiler knows nothing. Their size varies, so that small numbers occur.
inline int64_t drawn(uint64_t seed, int salt) {
  const uint64_t bits = (seed + salt) * 0x9E3779B97F4A7C15;
  return static_cast<int64_t>(bits) >> (bits >> 20 & 63);
}

inline void show(int line, long long value) { std::printf("%d: %lld\n", line, value); }
inline void showReal(int line, double value) {
  std::printf(value != value ? "%d: nan\n" : "%d: %a\n", line, value);
}

template <typename A, typename B>
auto quotient(A a, B b) {
  return b == 0 || b == B(-1) ? a + b : a / b;
}
template <typename A, typename B>
auto rest(A a, B b) {
  return b == 0 || b == B(-1) ? a + b : a % b;
}
template <typename T>
T whole(double value) {
  const double most = 1ULL << (8 * sizeof(T) - 1);
  return value > (T(-1) < 0 ? -most : -1) && value < most ? T(value) : T(1);
}
template <typename T>
T leadingZeros(T a) {
  return __builtin_clzg(a, 99) + 100 * __builtin_ctzg(a, 77) + __builtin_popcountg(a);
}

#define CHECKED(name)                                                                              \
  template <typename T>                                                                            \
  T name##Checked(T a, T b) {                                                                      \
    T result;                                                                                      \
    return __builtin_##name##_overflow(a, b, &result) ? T(~result) : result;                       \
  }
CHECKED(add)
CHECKED(sub)
CHECKED(mul)
#undef CHECKED
