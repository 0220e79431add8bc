// ptovm's own <math.h> against the host's, in long double.
#include "isa/numeric/math_function.h"
#include "isa/support/ids.h"
#include "isa/support/words.h"

#include <doctest/doctest.h>

#include <cfloat>
#include <cmath>
#include <ostream>
#include <random>

namespace ptovm::test {
namespace {

long double hostMath(MathFunction function, long double x, long double y) {
  using Unary = long double (*)(long double);
  using Binary = long double (*)(long double, long double);
  static constexpr Unary unary[] = {floorl, ceill, truncl, roundl, rintl, expl, exp2l, expm1l,
                                    logl,   log2l, log10l, log1pl, sinl,  cosl, tanl,  asinl,
                                    acosl,  atanl, sinhl,  coshl,  tanhl, erfl, cbrtl};
  static constexpr Binary binary[] = {powl, atan2l, hypotl, copysignl};
  const size_t row = indexOf(function);
  return row < std::size(unary) ? unary[row](x) : binary[row - std::size(unary)](x, y);
}

/// The edges, then numbers of every size, and more of those near 1.
std::vector<double> mathArguments() {
  std::vector<double> numbers{0,   1,     0.5,      2,       3,       10,           709.7,
                              745, 1e22,  M_PI,     M_PI_2,  DBL_MAX, DBL_TRUE_MIN, DBL_MIN,
                              NAN, 710.4, 1 + 1e-9, HUGE_VAL};
  std::mt19937_64 random(1); // NOLINT(cert-msc32-c,cert-msc51-cpp): a test repeats.
  for (const uint64_t span : {8U, 24U, 140U, 2040U})
    for (int count = 0; count < 60; ++count) {
      const double digits = 1 + static_cast<double>(random() >> 12) * 0x1p-52;
      numbers.push_back(
          std::ldexp(digits, static_cast<int>(random() % span) - static_cast<int>(span / 2)));
    }
  for (size_t index = numbers.size(); index-- > 0;)
    numbers.push_back(-numbers[index]);
  return numbers;
}

template <typename Real>
void checkAgainstHost(MathFunction function, ElementType type, double first, double second) {
  const Scalar a = roundedTo(type, first);
  const Scalar b = roundedTo(type, second);
  const auto actual = static_cast<Real>(
      evaluateMath(function, type, llvm::ArrayRef({a, b}).take_front(argumentCountOf(function)))
          .toDouble());
  const auto expected = static_cast<Real>(hostMath(function, a.toDouble(), b.toDouble()));
  const bool isNear = std::isfinite(expected) && std::nextafter(expected, actual) == actual;
  const bool agrees = std::isnan(expected) ? std::isnan(actual)
                                           : (actual == expected || isNear) &&
                                                 std::signbit(actual) == std::signbit(expected);
  if (!agrees)
    FAIL_CHECK(wordAt(mathFunctionWords, indexOf(function)).str(), "(", toString(a), ", ",
               toString(b), ") is ", actual, ", not ", expected);
}

} // namespace

TEST_CASE("each function of math is within 1 ulp, and has C's special values") {
  const std::vector<double> numbers = mathArguments();
  for (size_t row = 0; row <= indexOf(MathFunction::Copysign); ++row) {
    const auto function = static_cast<MathFunction>(row);
    const size_t step = argumentCountOf(function) == 1 ? numbers.size() : 17;
    for (size_t first = 0; first < numbers.size(); ++first)
      for (size_t second = first % step; second < numbers.size(); second += step) {
        checkAgainstHost<double>(function, ElementType::F64, numbers[first], numbers[second]);
        checkAgainstHost<float>(function, ElementType::F32, numbers[first], numbers[second]);
      }
  }
}

TEST_CASE("math.fma rounds once") {
  // The product lies halfway between two floats, and the addend is lost in a double.
  const Scalar factor = Scalar::ofDouble(1 + 0x1p-12);
  const auto fma = [&](double addend) {
    return evaluateMath(MathFunction::Fma, ElementType::F32,
                        {factor, factor, Scalar::ofDouble(addend)})
        .toDouble();
  };
  CHECK(fma(0x1p-80) == 1 + 0x1p-11 + 0x1p-23);
  CHECK(fma(0) == 1 + 0x1p-11);
}

} // namespace ptovm::test
