// Functions whose last bits depend on the card.
#include "rows.h"

#ifndef TYPE
#define TYPE half
#endif
using T = TYPE;

__global__ __vector__ void functions(GM_ADDR x, GM_ADDR z) {
  Rows rows(x, z);
  const auto a = rows.source<T>(), b = rows.source<T>();

  unary<T>(rows, [&](auto dst, auto... form) { Exp(dst, a, form...); });
  unary<T>(rows, [&](auto dst, auto... form) { Ln(dst, a, form...); });
  unary<T>(rows, [&](auto dst, auto... form) { Sqrt(dst, a, form...); });
  unary<T>(rows, [&](auto dst, auto... form) { Rsqrt(dst, a, form...); });
  unary<T>(rows, [&](auto dst, auto... form) { Reciprocal(dst, a, form...); });
  if constexpr (isA5) {
    ExpSub(rows.next<T>(), a, b, 150);
    FusedExpSub(rows.next<T>(), a, b, 150);
  }
}
