// exp and log in f32, within 1 ulp. They use only operations that IEEE 754 defines exactly, so one
// lane or sixteen, on any host, give the same bits.
#pragma once

#include <cstdint>

namespace ptovm {

/// `Lanes` gives the types `Floats` and `Words`, and the functions `constant` and `fma`.
template <typename Lanes>
class Transcendental {
  using Floats = typename Lanes::Floats;
  using Words = typename Lanes::Words;

public:
  static Floats exp(Floats x) {
    // Lanes that underflow compute exp(0) instead, since subnormals are slow on many hosts.
    const auto vanishes = x < -104.0F;
    x = vanishes ? Floats{} : x;
    x = x > 89.0F ? Lanes::constant(89.0F) : x;

    // x = n ln 2 + r
    const Floats shifted = fma(x, log2e, Lanes::constant(roundingShift));
    const Floats n = shifted - roundingShift;
    const Floats r = fma(n, -ln2Low, fma(n, -ln2High, x));
    const Floats power = polynomial(r, 0x1.6a4ef0p-10F, 0x1.123982p-7F, 0x1.5558aep-5F,
                                    0x1.555492p-3F, 0x1.fffffcp-2F, 1.0F, 1.0F);

    // 2^n takes two factors, because it may lie outside the normal range.
    const Words twiceBiased = wordsOf(shifted) - roundingShiftBits + 2 * 127;
    const Words first = twiceBiased >> 1;
    const Floats result = power * floatsOf(first << 23) * floatsOf((twiceBiased - first) << 23);
    return vanishes ? Floats{} : result;
  }

  static Floats log(Floats x) {
    // x = 2^k (1 + f), with 1 + f between the square roots of one half and of two.
    const auto isSubnormal = x < 0x1p-126F;
    const Words bits = wordsOf(isSubnormal ? x * 0x1p23F : x) + (0x3F800000 - sqrtHalfBits);
    const Floats f = floatsOf((bits & 0x7FFFFF) + sqrtHalfBits) - 1.0F;
    const Floats biased = floatsOf((bits >> 23) + roundingShiftBits) - (roundingShift + 127);
    const Floats k = isSubnormal ? biased - 23.0F : biased;

    const Floats curve = polynomial(f, -0x1.383ebcp-4F, 0x1.087e60p-3F, -0x1.0f4f0ep-3F,
                                    0x1.226b2ap-3F, -0x1.542402p-3F, 0x1.99a428p-3F,
                                    -0x1.000438p-2F, 0x1.555550p-2F, -0x1.fffff8p-2F);
    const Floats exact = k * ln2High;
    const Floats head = exact + f;
    const Floats lost = (exact - head) + f;
    const Floats result = head + Lanes::fma(f * f, curve, fma(k, ln2Low, lost));

    const Floats outside = x == 0.0F ? Lanes::constant(-infinity) : Lanes::constant(nan);
    return x > 0.0F ? (x < infinity ? result : x) : outside;
  }

private:
  static constexpr float infinity = __builtin_inff();
  static constexpr float nan = __builtin_nanf("");
  static constexpr float log2e = 0x1.715476p0F;
  /// Few enough digits that a product with an exponent is exact.
  static constexpr float ln2High = 0x1.62e4p-1F;
  static constexpr float ln2Low = 0x1.7f7d1cp-20F;
  /// Adding it rounds to an integer, and leaves that integer in the low bits.
  static constexpr float roundingShift = 0x1.8p23F;
  static constexpr uint32_t roundingShiftBits = 0x4B400000;
  static constexpr uint32_t sqrtHalfBits = 0x3F3504F3;

  static Words wordsOf(Floats value) { return __builtin_bit_cast(Words, value); }
  static Floats floatsOf(Words value) { return __builtin_bit_cast(Floats, value); }
  static Floats fma(Floats a, float b, Floats c) { return Lanes::fma(a, Lanes::constant(b), c); }

  /// The coefficients are minimax fits, highest power first.
  template <typename... Rest>
  static Floats polynomial(Floats x, float highest, Rest... rest) {
    Floats sum = Lanes::constant(highest);
    ((sum = Lanes::fma(sum, x, Lanes::constant(rest))), ...);
    return sum;
  }
};

} // namespace ptovm
