// A number of any element type, held without loss. Every conversion decodes to one and rounds once.
#pragma once

#include "isa/numeric/scalar.h"

namespace ptovm {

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
