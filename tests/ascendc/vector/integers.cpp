// Integers, which wrap, and their bits.
#include "rows.h"

__global__ __vector__ void integers(GM_ADDR x, GM_ADDR z) {
  Rows rows(x, z);
  const auto a = rows.source<int16_t>(), b = rows.source<int16_t>();
  const auto c = rows.source<int32_t>(), d = rows.source<int32_t>();
  const auto unsignedA = a.ReinterpretCast<uint16_t>();
  const auto unsignedC = c.ReinterpretCast<uint32_t>();

  binary<int16_t>(rows, [&](auto dst, auto... form) { And(dst, a, b, form...); });
  binary<int16_t>(rows, [&](auto dst, auto... form) { Or(dst, a, b, form...); });
  binary<int16_t>(rows, [&](auto dst, auto... form) { Add(dst, a, b, form...); });
  binary<int16_t>(rows, [&](auto dst, auto... form) { Min(dst, a, b, form...); });
  binary<int32_t>(rows, [&](auto dst, auto... form) { Sub(dst, c, d, form...); });
  binary<int32_t>(rows, [&](auto dst, auto... form) { Mul(dst, c, d, form...); });
  binary<int32_t>(rows, [&](auto dst, auto... form) { Max(dst, c, d, form...); });
  unary<uint16_t>(rows, [&](auto dst, auto... form) { Not(dst, unsignedA, form...); });
  unary<int32_t>(rows, [&](auto dst, auto... form) { Relu(dst, c, form...); });
  unary<int32_t>(rows, [&](auto dst, auto... form) { Adds(dst, c, -7, form...); });
  unary<int16_t>(rows, [&](auto dst, auto... form) { Muls(dst, a, int16_t{3}, form...); });
  unary<uint32_t>(rows, [&](auto dst, auto... form) { ShiftLeft(dst, unsignedC, 5U, form...); });
  unary<uint32_t>(rows, [&](auto dst, auto... form) { ShiftRight(dst, unsignedC, 5U, form...); });
  unary<int16_t>(rows, [&](auto dst, auto... form) { ShiftRight(dst, a, int16_t{3}, form...); });
  inEachForm<int32_t>(
      rows, [&](auto dst, auto... form) { CreateVecIndex(dst, -9, form...); }, 2, 15);

  rows.next<int16_t>() = a & b;
  rows.next<int16_t>() = a | b;
  rows.next<int32_t>() = c & d;
  rows.next<int32_t>() = c | d;
  // On a2a3 this count is of 16-bit halves.
  And(rows.next<int32_t>(), c, d, 100);
  if constexpr (!isA5)
    ShiftRight(rows.next<int32_t>(), c, 4, 64, 2, {}, true);
}
