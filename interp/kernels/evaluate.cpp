// The scalar definitions of the elementwise operations.
#include "interp/kernels/elementwise.h"
#include "interp/kernels/transcendental.h"
#include "isa/numeric/arithmetic.h"
#include "isa/table/attributes.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace ptovm {
namespace {

struct OneLane {
  using Floats = float;
  using Words = uint32_t;
  static float constant(float value) { return value; }
  static float fma(float a, float b, float c) { return std::fma(a, b, c); }
};

float toSingle(Scalar value) { return static_cast<float>(value.toDouble()); }

Scalar shiftScalar(MapOp op, Scalar value, Scalar count) {
  // Narrow values are extended to 64 bits, so a count of 63 shifts all their bits out.
  const uint64_t places =
      bitsOf(value.type) == 64 ? count.bits % 64 : std::min<uint64_t>(count.bits, 63);
  if (op == MapOp::ShiftLeft)
    return Scalar::fromBits(value.bits << places, value.type);
  return {isUnsigned(value.type) ? value.bits >> places
                                 : static_cast<uint64_t>(value.integer() >> places),
          value.type};
}

/// The hardware has no remainder: it divides, multiplies and subtracts in f32, rounding each step.
Scalar floatRemainder(Scalar a, Scalar b, bool floors) {
  const float dividend = toSingle(a);
  const float divisor = toSingle(b);
  const float quotient = dividend / divisor;
  float rest = dividend - (floors ? std::floor(quotient) : std::trunc(quotient)) * divisor;
  if (floors && rest * divisor < 0)
    rest += divisor;
  return convert(Scalar::ofDouble(rest), a.type, Rounding::Trunc);
}

Scalar integerRemainder(Scalar a, Scalar b, bool floors) {
  if (b.bits == 0)
    return b;
  const Scalar rest = remainderScalars(a, b);
  const bool signsDiffer = rest.bits != 0 && (rest.integer() < 0) != (b.integer() < 0);
  return floors && bitsOf(a.type) < 64 && signsDiffer ? addScalars(rest, b) : rest;
}

Scalar integerPower(Scalar base, Scalar exponent) {
  const bool isUnit = base.integer() == 1 || base.integer() == -1;
  if (exponent.integer() < 0 && !isUnit)
    return {0, base.type};
  uint64_t result = 1;
  for (uint64_t square = base.bits, rest = exponent.bits; rest != 0; rest >>= 1, square *= square)
    if (rest & 1)
      result *= square;
  return Scalar::fromBits(result, base.type);
}

/// `exp(exponent * ln(base))` for a finite positive base. The series are summed in doubles, so
/// that a power which f32 holds exactly comes out exactly, on any host.
double positivePower(double base, double exponent) {
  int binade = 0;
  const double fraction = std::frexp(base * std::numbers::sqrt2, &binade) * std::numbers::sqrt2;
  const double ratio = (fraction - 1) / (fraction + 1);
  double atanh = 0;
  for (int odd = 23; odd > 0; odd -= 2)
    atanh = atanh * ratio * ratio + 1.0 / odd;
  const double log2 = binade - 1 + 2 * ratio * atanh * std::numbers::log2e;

  const double scaled = std::clamp(exponent * log2, -200.0, 200.0);
  const double whole = std::round(scaled);
  double taylor = 1;
  for (int term = 14; term > 0; --term)
    taylor = 1 + taylor * (scaled - whole) * std::numbers::ln2 / term;
  return std::ldexp(taylor, static_cast<int>(whole));
}

double floatPower(double base, double exponent) {
  const double magnitude = std::abs(base);
  const bool isWhole = exponent == std::trunc(exponent);
  if (exponent == 0)
    return 1;
  if (std::isunordered(base, exponent) || (base < 0 && !isWhole))
    return NAN;
  if (base == 0)
    return exponent > 0 ? 0 : INFINITY;
  const double sign = base < 0 && std::abs(std::fmod(exponent, 2)) == 1 ? -1 : 1;
  if (magnitude == 1)
    return sign;
  if (std::isinf(base))
    return exponent > 0 ? sign * magnitude : sign * 0;
  return sign * positivePower(magnitude, exponent);
}

Scalar fusedScalar(Scalar a, Scalar b, Scalar c) {
  if (a.type == ElementType::F32)
    return roundedTo(a.type, std::fma(toSingle(a), toSingle(b), toSingle(c)));
  // For f16 the sum is exact in a double whenever it is near a tie.
  return roundedTo(a.type, a.toDouble() * b.toDouble() + c.toDouble());
}

} // namespace

Scalar evaluate(MapOp op, Scalar a, Scalar b, Scalar c) {
  const ElementType type = a.type;
  const auto truth = [&](Comparison comparison) {
    return convert(Scalar::ofInteger(holds(comparison, a, b)), type);
  };
  switch (op) {
  case MapOp::Copy:
    return a;
  case MapOp::Abs:
    return roundedTo(type, std::abs(a.toDouble()));
  case MapOp::Sqrt:
    return sqrtScalar(a);
  case MapOp::Exp:
    return roundedTo(type, Transcendental<OneLane>::exp(toSingle(a)));
  case MapOp::Log:
    return roundedTo(type, Transcendental<OneLane>::log(toSingle(a)));
  case MapOp::Add:
    return addScalars(a, b);
  case MapOp::Sub:
    return subtractScalars(a, b);
  case MapOp::Mul:
    return multiplyScalars(a, b);
  case MapOp::Div:
    return isInteger(type) && b.bits == 0 ? b : divideScalars(a, b);
  case MapOp::Min:
    return minScalar(a, b);
  case MapOp::Max:
    return maxScalar(a, b);
  case MapOp::And:
    return {a.bits & b.bits, type};
  case MapOp::Or:
    return {a.bits | b.bits, type};
  case MapOp::Xor:
    return {a.bits ^ b.bits, type};
  case MapOp::ShiftLeft:
  case MapOp::ShiftRight:
    return shiftScalar(op, a, b);
  case MapOp::Equal:
    return truth(Comparison::Eq);
  case MapOp::Less:
    return truth(Comparison::Lt);
  case MapOp::LessOrEqual:
    return truth(Comparison::Le);
  case MapOp::LeakyRelu:
    return a.toDouble() > 0 ? a : multiplyScalars(a, b);
  case MapOp::FloorRemainder:
  case MapOp::TruncRemainder:
    return (isFloat(type) ? floatRemainder : integerRemainder)(a, b, op == MapOp::FloorRemainder);
  case MapOp::Power:
    if (!isFloat(type))
      return integerPower(a, b);
    // The library works in f32, and narrows afterwards.
    return convert(roundedTo(ElementType::F32, floatPower(a.toDouble(), b.toDouble())), type);
  case MapOp::MulAdd:
    break;
  }
  return fusedScalar(a, b, c);
}

} // namespace ptovm
