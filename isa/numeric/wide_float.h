// A number of about 106 bits, as the sum of two doubles. It must stay finite.
#pragma once

#include <cmath>

namespace ptovm {

struct WideFloat {
  double high = 0; ///< The nearest double.
  double low = 0;

  // NOLINTNEXTLINE(google-explicit-constructor): every double is one, and formulas mix the two.
  constexpr WideFloat(double nearest = 0, double rest = 0) : high(nearest), low(rest) {}

  static WideFloat exactSum(double a, double b) {
    const double sum = a + b;
    const double fromB = sum - a;
    return {sum, (a - (sum - fromB)) + (b - fromB)};
  }

  WideFloat operator-() const { return {-high, -low}; }
  friend WideFloat operator+(WideFloat a, WideFloat b) {
    const WideFloat highs = exactSum(a.high, b.high);
    const WideFloat lows = exactSum(a.low, b.low);
    const WideFloat sum = exactSum(highs.high, highs.low + lows.high);
    return exactSum(sum.high, sum.low + lows.low);
  }
  friend WideFloat operator-(WideFloat a, WideFloat b) { return a + -b; }
  friend WideFloat operator*(WideFloat a, WideFloat b) {
    const double product = a.high * b.high;
    return exactSum(product,
                    std::fma(a.high, b.high, -product) + (a.high * b.low + a.low * b.high));
  }
  friend WideFloat operator/(WideFloat a, WideFloat b) {
    const double quotient = a.high / b.high;
    return exactSum(quotient, (a - b * quotient).high / b.high);
  }

  WideFloat squareRoot() const {
    const double root = std::sqrt(high);
    return root == 0 ? 0 : exactSum(root, (*this - WideFloat(root) * root).high / (2 * root));
  }
};

} // namespace ptovm
