// The functions of C's <math.h>, which give the same bits on every host.
#pragma once

#include "isa/numeric/scalar.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

namespace ptovm {

// clang-format off
enum class MathFunction : uint8_t {
  Floor, Ceil, Trunc, Round, Rint, Exp, Exp2, Expm1, Log, Log2, Log10, Log1p, Sin, Cos, Tan, Asin,
  Acos, Atan, Sinh, Cosh, Tanh, Erf, Cbrt, Pow, Atan2, Hypot, Copysign, Fmin, Fmax, Ldexp, Fma
};
// clang-format on
inline constexpr llvm::StringLiteral mathFunctionWords =
    "floor ceil trunc round rint exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan "
    "sinh cosh tanh erf cbrt pow atan2 hypot copysign fmin fmax ldexp fma";

constexpr size_t argumentCountOf(MathFunction function) {
  if (function == MathFunction::Fma)
    return 3;
  return function < MathFunction::Pow ? 1 : 2;
}

/// The result has the float type `type`, and so has each argument as it is read, except for the
/// exponent of `Ldexp`.
Scalar evaluateMath(MathFunction function, ElementType type, llvm::ArrayRef<Scalar> arguments);

} // namespace ptovm
