// The functions of the library and the compiler, on values that are known only at run time.
// ;; run: --arg one=1
#include <algorithm>
#include <cassert>
#include <climits>
#include <cmath>
#include <cstring>

__aicore__ void bits(unsigned one) {
  assert(__builtin_clz(one) == 31 && __builtin_clzll(one) == 63 && __builtin_ctz(one << 9) == 9);
  assert(__builtin_popcount(-one) == 32 && __builtin_parity(one + 6) &&
         __builtin_ffs(one * 8) == 4);
  assert(__builtin_rotateleft32(0x80000000 + one, one) == 3);
  assert(__builtin_rotateright8(one, one) == 0x80 && __builtin_rotateleft64(one, 64 * one) == 1);
  assert(__builtin_bswap32(0x01020304 * one) == 0x04030201 && __builtin_bswap16(one) == 0x100);
  assert(__builtin_bitreverse8(3 * one) == 0xC0);
}

__aicore__ void overflow(int one) {
  int sum = 0;
  long product = 0;
  unsigned difference = 0;
  assert(__builtin_add_overflow(INT_MAX, one, &sum) && sum == INT_MIN);
  assert(__builtin_mul_overflow(long{-one}, LONG_MIN, &product));
  assert(!__builtin_mul_overflow(long{-one}, LONG_MAX, &product) && product == -LONG_MAX);
  assert(__builtin_sub_overflow(0, one, &difference) && difference == UINT_MAX);
  assert(__builtin_elementwise_add_sat(INT_MAX, one) == INT_MAX);
  assert(__builtin_elementwise_sub_sat(0U, unsigned(one)) == 0);
  assert(std::min(one, -3) == -3 && std::max({2U, unsigned(-one)}) == UINT_MAX);
  assert(std::clamp(9 * one, 0, 5) == 5 && std::abs(-one) == 1 && std::labs(-one) == 1);
}

__aicore__ void math(float one) {
  assert(std::floor(-one / 2) == -1 && std::ceil(one / 2) == 1 && std::trunc(-2.5f * one) == -2);
  assert(std::round(2.5f * one) == 3 && std::rint(2.5f * one) == 2 &&
         std::lround(-2.5 * one) == -3);
  assert(std::sqrt(9 * one) == 3 && std::fabs(-one) == 1 && std::fmod(-7.5f * one, 2.0f) == -1.5f);
  assert(std::exp(double{one}) == M_E && std::log(2.0 * one) == M_LN2 && expf(one) == float(M_E));
  assert(std::pow(10.0 * one, 3) == 1000 && std::log2(1024 * one) == 10 && exp2f(-one) == 0.5f);
  assert(std::atan2(0.0, -one) == M_PI && std::cos(M_PI * one) == -1 && std::tanh(30 * one) == 1);
  assert(std::fmax(NAN, one) == 1 && std::fmin(-one, one) == -1 && std::copysign(2, -one) == -2);
  assert(std::ldexp(one, 4) == 16 && std::fma(one, 2.0f, 3.0f) == 5 && std::hypot(3 * one, 4) == 5);
  assert(std::isnan(std::sqrt(-one)) && std::isinf(one / 0) && !std::isfinite(-one / 0));
  assert(std::signbit(-one * 0) && std::isnormal(one) && !std::isnormal(one * 1e-40f));
}

__aicore__ void text(int one) {
  char word[8] = "abc";
  word[2 + one] = 'd';
  assert(std::strlen(word) == 4 && std::strcmp(word, "abcd") == 0 && std::strcmp(word, "abd") < 0);
  assert(std::memcmp(word, "abce", 2 + one) == 0 && std::memcmp(word, "abcc", 3 + one) > 0);
}

__global__ __aicore__ void builtins(int one) {
  bits(one);
  overflow(one);
  math(one);
  text(one);
}
