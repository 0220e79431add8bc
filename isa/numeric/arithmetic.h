// Arithmetic on two scalars of one type. Integers wrap. Floats are correctly rounded, to nearest
// with ties to even, and a NaN result is the canonical one.
#pragma once

#include "isa/numeric/scalar.h"

namespace ptovm {

Scalar addScalars(Scalar left, Scalar right);
Scalar subtractScalars(Scalar left, Scalar right);
Scalar multiplyScalars(Scalar left, Scalar right);
/// Integers truncate, and the caller has excluded an integer divisor of zero.
Scalar divideScalars(Scalar left, Scalar right);
/// Exact, with the sign of the dividend. The caller has excluded an integer divisor of zero.
Scalar remainderScalars(Scalar left, Scalar right);
/// A NaN wins, and -0 is less than +0.
Scalar minScalar(Scalar left, Scalar right);
Scalar maxScalar(Scalar left, Scalar right);
Scalar sqrtScalar(Scalar value);

} // namespace ptovm
