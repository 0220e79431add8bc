// Each function is a series in `WideFloat`, so it uses only operations that IEEE 754 defines. The
// host's library is asked only for the special cases whose results C prescribes.
#include "isa/numeric/math_function.h"

#include "isa/numeric/arithmetic.h"
#include "isa/numeric/wide_float.h"

#include <llvm/ADT/APInt.h>

#include <algorithm>

namespace ptovm {
namespace {

constexpr WideFloat wideLn2{0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
constexpr WideFloat wideLn10{0x1.26bb1bbb55516p+1, -0x1.f48ad494ea3e9p-53};
constexpr WideFloat wideHalfPi{0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};
constexpr WideFloat wideTwoByRootPi{0x1.20dd750429b6dp+0, 0x1.1ae3a914fed80p-56};
/// Beyond it, e to that power is zero or infinite as a double.
constexpr double largestPower = 750;

/// The sum of `first` and the terms after it; term `n` is `ratio(n)` times the one before.
template <typename Ratio>
WideFloat sumSeries(WideFloat first, Ratio ratio) {
  WideFloat sum = first;
  WideFloat term = first;
  for (int n = 1; std::abs(term.high) > 0x1p-90 * std::abs(sum.high); ++n) {
    term = term * ratio(static_cast<double>(n));
    sum = sum + term;
  }
  return sum;
}

/// For a small `x`.
WideFloat wideExpm1(WideFloat x) {
  return sumSeries(x, [&](double n) { return x / (n + 1); });
}

double exponentialOf(WideFloat x) {
  if (std::abs(x.high) > largestPower)
    return x.high > 0 ? HUGE_VAL : 0;
  const double twos = std::round(x.high / wideLn2.high);
  return std::ldexp((wideExpm1(x - wideLn2 * twos) + 1).high, static_cast<int>(twos));
}

/// atanh(z) if `square` is z * z, and atan(z) if it is the negative of that.
WideFloat sumOddPowers(WideFloat z, WideFloat square) {
  return sumSeries(z, [&](double n) { return square * (2 * n - 1) / (2 * n + 1); });
}

WideFloat wideLog(WideFloat x) {
  const int twos = std::ilogb(x.high * (x.high < 1e300 ? 1.5 : 1));
  const WideFloat near1{std::ldexp(x.high, -twos), std::ldexp(x.low, -twos)};
  const WideFloat z = (near1 - 1) / (near1 + 1);
  return sumOddPowers(z, z * z) * 2 + wideLn2 * twos;
}

double logarithmOf(double x, WideFloat lnOfBase) {
  return x > 0 && std::isfinite(x) ? (wideLog(x) / lnOfBase).high : std::log(x);
}

double powerOf(double x, double y) {
  if (x == 0 || !std::isfinite(x) || !std::isfinite(y) || (x < 0 && y != std::trunc(y)))
    return std::pow(x, y);
  const double size = exponentialOf(wideLog(std::abs(x)) * std::clamp(y, -1e30, 1e30));
  return x < 0 && std::fmod(y, 2) != 0 ? -size : size;
}

/// The sine of `x`, which is not negative, after `quarters` more quarters of a turn.
WideFloat wideSine(double x, uint64_t quarters) {
  WideFloat rest = x;
  if (x > wideHalfPi.high / 2) {
    constexpr int fractionBits = 1280;
    static const llvm::APInt twoByPi(fractionBits + 64,
                                     "A2F9836E4E441529FC2757D1F534DDC0DB6295993C439041FE5163"
                                     "ABDEBBC561B7246E3A424DD2E006492EEA09D1921CFE1DEB1CB129"
                                     "A73EE88235F52EBB4484E99C7026B45F7E413991D639835339F49C"
                                     "845F8BBDF9283B1FF897FFDE05980FEF2F118B5A0A6D1F6D367ECF"
                                     "27CB09B74F463F669E5FEA2D7527BAC7EBE5F17B3D0739F78A5292"
                                     "EA6BFB5FB11F8D5D0856033046FC7B6BABF0CFBC209AF4361D",
                                     16);
    const int exponent = std::ilogb(x) - 52;
    const llvm::APInt product = twoByPi * static_cast<uint64_t>(std::ldexp(x, -exponent));
    const auto bitsAt = [&](int position, unsigned count) {
      return product.extractBitsAsZExtValue(
          count, static_cast<unsigned>(fractionBits - exponent + position));
    };
    // A fraction of a half or more counts back from the next quarter.
    quarters += bitsAt(0, 2) + bitsAt(-1, 1);
    rest = -static_cast<double>(bitsAt(-1, 1));
    for (int position = -48; position >= -192; position -= 48)
      rest = rest + std::ldexp(static_cast<double>(bitsAt(position, 48)), position);
    rest = rest * wideHalfPi;
  }
  const double odd = quarters % 2 == 0 ? 1 : 0;
  const WideFloat size = sumSeries(odd != 0 ? rest : 1, [&](double n) {
    return -rest * rest / ((2 * n + odd) * (2 * n + odd - 1));
  });
  return quarters % 4 < 2 ? size : -size;
}

/// Of the point (x, y), where `y` is not negative and the larger of the two is near 1.
double angleOf(WideFloat y, WideFloat x) {
  const WideFloat across = x.high < 0 ? -x : x;
  const bool isSteep = y.high > across.high;
  WideFloat slope = isSteep ? across / y : y / across;
  const bool isHalved = slope.high > 0.25;
  if (isHalved)
    slope = slope / ((slope * slope + 1).squareRoot() + 1);
  WideFloat angle = sumOddPowers(slope, -slope * slope) * (isHalved ? 2 : 1);
  angle = isSteep ? wideHalfPi - angle : angle;
  return (x.high < 0 ? wideHalfPi * 2 - angle : angle).high;
}

double evaluateOnPoint(MathFunction function, double y, double x) {
  const bool isAngle = function == MathFunction::Atan2;
  if (x == 0 || y == 0 || !std::isfinite(x) || !std::isfinite(y))
    return isAngle ? std::atan2(y, x) : std::hypot(y, x);
  const int twos = std::max(std::ilogb(x), std::ilogb(y));
  const WideFloat up = std::ldexp(std::abs(y), -twos);
  const WideFloat along = std::ldexp(x, -twos);
  return isAngle ? std::copysign(angleOf(up, along), y)
                 : std::ldexp((up * up + along * along).squareRoot().high, twos);
}

/// e^x - 1, for an `x` whose result is neither huge nor nearly -1.
WideFloat growthOf(double x) {
  const double twos = std::round(x / wideLn2.high);
  const double scale = std::ldexp(1, static_cast<int>(twos));
  return wideExpm1(x - wideLn2 * twos) * scale + (WideFloat(scale) - 1);
}

/// For a function with f(-x) = -f(x), and an `x` that is positive and finite.
double evaluateOdd(MathFunction function, double x) {
  using enum MathFunction;
  if (function == Cbrt)
    return exponentialOf(wideLog(x) / 3);
  if (function == Erf) {
    if (x > 6)
      return 1;
    const WideFloat square = WideFloat(x) * x;
    const WideFloat sum = sumSeries(1, [&](double n) { return square / (n + 0.5); });
    return (sum * wideTwoByRootPi / (wideExpm1(square) + 1) * x).high;
  }
  if (x < 0x1p-30)
    return x;
  switch (function) {
  case Sin:
    return wideSine(x, 0).high;
  case Tan:
    return (wideSine(x, 0) / wideSine(x, 1)).high;
  case Asin:
    return x > 1 ? NAN : angleOf(x, (1 - WideFloat(x) * x).squareRoot());
  case Atan:
    return evaluateOnPoint(Atan2, x, 1);
  case Sinh:
    return x > 40 ? exponentialOf(x - wideLn2) : (growthOf(x) - growthOf(-x)).high / 2;
  default:
    return x > 20 ? 1 : (growthOf(2 * x) / (growthOf(2 * x) + 2)).high;
  }
}

double evaluateAtInfinity(MathFunction function, double x) {
  using enum MathFunction;
  if (function == Atan)
    return std::copysign(wideHalfPi.high, x);
  if (function == Tanh || function == Erf)
    return std::copysign(1, x);
  return function == Sinh || function == Cbrt ? x : NAN;
}

double evaluateUnary(MathFunction function, double x) {
  using enum MathFunction;
  const double size = std::abs(x);
  switch (function) {
  case Exp:
    return exponentialOf(x);
  case Exp2:
    return powerOf(2, x);
  case Expm1:
    if (size > 100)
      return exponentialOf(x) - 1;
    return x == 0 ? x : growthOf(x).high;
  case Log:
    return logarithmOf(x, 1);
  case Log2:
    return logarithmOf(x, wideLn2);
  case Log10:
    return logarithmOf(x, wideLn10);
  case Log1p:
    if (x <= -1 || std::isinf(x))
      return std::log(1 + x);
    return size < 0x1p-60 ? x : wideLog(WideFloat(x) + 1).high;
  case Cos:
    return std::isinf(x) ? NAN : wideSine(size, 1).high;
  case Acos:
    return size > 1 ? NAN : angleOf((1 - WideFloat(x) * x).squareRoot(), x);
  case Cosh:
    if (size > 40)
      return std::isinf(x) ? size : exponentialOf(size - wideLn2);
    return (growthOf(x) + growthOf(-x) + 2).high / 2;
  default:
    if (x == 0 || std::isinf(x))
      return x == 0 ? x : evaluateAtInfinity(function, x);
    return std::copysign(1, x) * evaluateOdd(function, size);
  }
}

} // namespace

Scalar evaluateMath(MathFunction function, ElementType type, llvm::ArrayRef<Scalar> arguments) {
  using enum MathFunction;
  const Scalar a = coerce(arguments.front(), type);
  const Scalar b = coerce(arguments[arguments.size() > 1 ? 1 : 0], type);
  const double x = a.toDouble();
  const double y = b.toDouble();
  switch (function) {
  case Floor:
    return roundToIntegral(a, Rounding::Floor);
  case Ceil:
    return roundToIntegral(a, Rounding::Ceil);
  case Trunc:
    return roundToIntegral(a, Rounding::Trunc);
  case Round:
    return roundToIntegral(a, Rounding::Round);
  case Rint:
    return roundToIntegral(a, Rounding::Rint);
  case Copysign: {
    const uint64_t sign = uint64_t{1} << (bitsOf(type) - 1);
    return {(a.bits & ~sign) | (b.bits & sign), type};
  }
  case Fmin:
  case Fmax:
    if (std::isunordered(x, y))
      return std::isnan(x) ? b : a;
    return function == Fmin ? minScalar(a, b) : maxScalar(a, b);
  case Ldexp: {
    const int64_t twos = convert(arguments[1], ElementType::I16, {}, Saturation::On).integer();
    return roundedTo(type, std::ldexp(x, static_cast<int>(twos)));
  }
  case Fma: {
    const double z = coerce(arguments[2], type).toDouble();
    if (type == ElementType::F64)
      return roundedTo(type, std::fma(x, y, z));
    // The product is exact. An inexact sum is made odd, so that it is not rounded twice.
    const WideFloat sum = WideFloat::exactSum(x * y, z);
    const bool moves = std::abs(sum.low) > 0 && std::bit_cast<uint64_t>(sum.high) % 2 == 0;
    return roundedTo(type, moves ? std::nextafter(sum.high, sum.low * HUGE_VAL) : sum.high);
  }
  case Pow:
    return roundedTo(type, powerOf(x, y));
  case Atan2:
  case Hypot:
    return roundedTo(type, evaluateOnPoint(function, x, y));
  default:
    return roundedTo(type, std::isnan(x) ? x : evaluateUnary(function, x));
  }
}

} // namespace ptovm
