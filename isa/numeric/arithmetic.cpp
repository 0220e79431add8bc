#include "isa/numeric/arithmetic.h"

#include <cmath>
#include <functional>

namespace ptovm {
namespace {

/// A double has more than twice the digits of an f32, so rounding twice does no harm.
template <typename Operation>
Scalar wrapOrRound(Scalar left, Scalar right, Operation operation) {
  if (isInteger(left.type))
    return Scalar::fromBits(operation(left.bits, right.bits), left.type);
  return roundedTo(left.type, operation(left.toDouble(), right.toDouble()));
}

Scalar pickExtreme(Scalar left, Scalar right, bool wantsLess) {
  bool isLess = isUnsigned(left.type) ? left.bits < right.bits : left.integer() < right.integer();
  if (isFloat(left.type)) {
    const double a = left.toDouble();
    const double b = right.toDouble();
    if (std::isunordered(a, b))
      return roundedTo(left.type, a + b);
    isLess = a == b ? std::signbit(a) : a < b;
  }
  return isLess == wantsLess ? left : right;
}

} // namespace

Scalar addScalars(Scalar left, Scalar right) { return wrapOrRound(left, right, std::plus()); }

Scalar subtractScalars(Scalar left, Scalar right) { return wrapOrRound(left, right, std::minus()); }

Scalar multiplyScalars(Scalar left, Scalar right) {
  return wrapOrRound(left, right, std::multiplies());
}

Scalar divideScalars(Scalar left, Scalar right) {
  if (isFloat(left.type) || isUnsigned(left.type))
    return wrapOrRound(left, right, std::divides());
  // The host traps on the most negative number divided by -1.
  if (right.integer() == -1)
    return multiplyScalars(left, right);
  return Scalar::fromBits(static_cast<uint64_t>(left.integer() / right.integer()), left.type);
}

Scalar remainderScalars(Scalar left, Scalar right) {
  if (isFloat(left.type))
    return roundedTo(left.type, std::fmod(left.toDouble(), right.toDouble()));
  return subtractScalars(left, multiplyScalars(divideScalars(left, right), right));
}

Scalar minScalar(Scalar left, Scalar right) { return pickExtreme(left, right, true); }

Scalar maxScalar(Scalar left, Scalar right) { return pickExtreme(left, right, false); }

Scalar sqrtScalar(Scalar value) { return roundedTo(value.type, std::sqrt(value.toDouble())); }

} // namespace ptovm
