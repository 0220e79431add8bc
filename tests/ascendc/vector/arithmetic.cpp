// Arithmetic on floats of the type `TYPE` whose results are exact, or rounded only once.
#include "rows.h"

#ifndef TYPE
#define TYPE half
#endif
using T = TYPE;

__global__ __vector__ void arithmetic(GM_ADDR x, GM_ADDR z) {
  Rows rows(x, z);
  const auto a = rows.source<T>(), b = rows.source<T>();
  const T scalar = 0.75;

  binary<T>(rows, [&](auto dst, auto... form) { Add(dst, a, b, form...); });
  binary<T>(rows, [&](auto dst, auto... form) { Sub(dst, a, b, form...); });
  binary<T>(rows, [&](auto dst, auto... form) { Mul(dst, a, b, form...); });
  binary<T>(rows, [&](auto dst, auto... form) { Div(dst, a, b, form...); });
  binary<T>(rows, [&](auto dst, auto... form) { Max(dst, a, b, form...); });
  binary<T>(rows, [&](auto dst, auto... form) { Min(dst, a, b, form...); });
  binary<T>(rows, [&](auto dst, auto... form) { AddRelu(dst, a, b, form...); });
  binary<T>(rows, [&](auto dst, auto... form) { SubRelu(dst, a, b, form...); });
  binary<T>(rows, [&](auto dst, auto... form) { FusedMulAdd(dst, a, b, form...); });
  binary<T>(rows, [&](auto dst, auto... form) { MulAddRelu(dst, a, b, form...); });
  binary<T>(rows, [&](auto dst, auto... form) { FusedMulAddRelu(dst, a, b, form...); });
  binary<T>(rows, [&](auto dst, auto... form) { MulAddDst(dst, a, b, form...); });

  unary<T>(rows, [&](auto dst, auto... form) { Abs(dst, a, form...); });
  unary<T>(rows, [&](auto dst, auto... form) { Relu(dst, a, form...); });
  unary<T>(rows, [&](auto dst, auto... form) { Adds(dst, a, scalar, form...); });
  unary<T>(rows, [&](auto dst, auto... form) { Muls(dst, a, scalar, form...); });
  unary<T>(rows, [&](auto dst, auto... form) { Maxs(dst, a, scalar, form...); });
  unary<T>(rows, [&](auto dst, auto... form) { Mins(dst, a, scalar, form...); });
  unary<T>(rows, [&](auto dst, auto... form) { LeakyRelu(dst, a, scalar, form...); });
  unary<T>(rows, [&](auto dst, auto... form) { Axpy(dst, a, scalar, form...); });
  inEachForm<T>(rows, [&](auto dst, auto... form) { Duplicate(dst, scalar, form...); }, 2, 15);
  inEachForm<T>(rows, [&](auto dst, auto... form) { CreateVecIndex(dst, scalar, form...); }, 2, 15);

  rows.next<T>() = a + b;
  rows.next<T>() = a - b;
  rows.next<T>() = a * b;
  rows.next<T>() = a / b;
}
