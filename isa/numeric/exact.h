// A number of any element type, held without loss. Every conversion decodes to one and rounds once.
#pragma once

#include "isa/numeric/scalar.h"

namespace ptovm {

/// A format with a sign, a biased exponent and subnormals. Codes above `largest` are not finite.
struct FloatFormat {
  int mantissaBits;
  int bias;
  uint64_t largest;
  uint64_t overflow; ///< What a value beyond `largest` becomes when nothing saturates it.
  uint64_t nan;      ///< Zero if there is none.
};

/// For any float type but hif8 and e8m0.
FloatFormat floatFormatOf(ElementType type);

/// A finite value is `significand * 2^exponent`.
struct ExactNumber {
  enum class Kind : uint8_t { Finite, Infinite, NaN };
  Kind kind = Kind::Finite;
  bool negative = false;
  uint64_t significand = 0;
  int exponent = 0;
};

ExactNumber decodeExact(Scalar value);
/// To a multiple of `2^quantum`.
ExactNumber roundExact(ExactNumber number, int quantum, Rounding rounding);
Scalar encodeExact(ExactNumber number, ElementType to, Rounding rounding, Saturation saturation);

} // namespace ptovm
