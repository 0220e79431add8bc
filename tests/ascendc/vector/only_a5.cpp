// Calls, forms and types that only a5 has.
#include "rows.h"

constexpr BinaryConfig scalarFirst{0};

__global__ __vector__ void only_a5(GM_ADDR x, GM_ADDR z) {
  Rows rows(x, z);
  const auto a = rows.source<float>(), b = rows.source<float>();
  const auto c = rows.source<int32_t>(), shifts = rows.source<int32_t>();
  const auto bits = rows.source<uint8_t>();

  Neg(rows.next<float>(), a, 150);
  Prelu(rows.next<float>(), a, b, 150);
  AbsSub(rows.next<float>(), a, b, 150);
  FusedAbsSub(rows.next<float>(), a, b, 150);
  Copy(rows.next<float>(), a, 150);
  Duplicate(rows.next<float>(), b, 150);
  Truncate<float, RoundMode::CAST_FLOOR>(rows.next<float>(), a, 150);
  Truncate<float, RoundMode::CAST_RINT>(rows.next<float>(), a, 150);
  ShiftLeft(rows.next<int32_t>(), c, shifts, 150);
  ShiftRight(rows.next<int32_t>(), c, shifts, 150);

  unary<float>(rows, [&](auto dst, auto... form) { Subs(dst, a, 0.75F, form...); });
  unary<float>(rows, [&](auto dst, auto... form) { Divs(dst, a, 0.75F, form...); });
  unary<float>(rows, [&](auto dst, auto... form) { Subs(dst, 0.75F, a, form...); });
  unary<float>(rows, [&](auto dst, auto... form) { Divs(dst, 0.75F, a, form...); });
  unary<int32_t>(rows, [&](auto dst, auto... form) { Ands(dst, c, 0xFF0, form...); });
  unary<int32_t>(rows, [&](auto dst, auto... form) { Ors(dst, c, 0xFF0, form...); });

  // The first element of a tensor as the scalar.
  Adds(rows.next<float>(), a, b[3], 150);
  Subs<BinaryDefaultType, true, scalarFirst>(rows.next<float>(), b[3], a, 150);
  Select(rows.next<float>(), bits, a, b, SELMODE::VSEL_TENSOR_SCALAR_MODE, 150);
  Select<BinaryDefaultType, uint8_t, scalarFirst>(rows.next<float>(), bits, a, b,
                                                  SELMODE::VSEL_TENSOR_SCALAR_MODE, 150);
  Compares(rows.next<uint8_t>(), a, b, CMPMODE::LT, 128);
  Compares<BinaryDefaultType, BinaryDefaultType, true, scalarFirst>(rows.next<uint8_t>(), a, b,
                                                                    CMPMODE::LT, 128);
  Compares(rows.next<uint8_t>(), 0.75F, a, CMPMODE::LE, 128);
  Compare(rows.next<uint8_t>(), c, shifts, CMPMODE::GT, 128);

  const auto low = rows.next<float>(), high = rows.next<float>();
  Interleave(low, high, a, b, 150);
  const auto even = rows.next<float>(), odd = rows.next<float>();
  DeInterleave(even, odd, a, b, 150);
  const auto evenOfOne = rows.next<float>(), oddOfOne = rows.next<float>();
  DeInterleave(evenOfOne, oddOfOne, a, 150);

  const auto longs = c.ReinterpretCast<int64_t>();
  Add(rows.next<uint8_t>(), bits, bits[32], 300);
  Mul(rows.next<int64_t>(), longs, longs[4], 100);
  Div(rows.next<int32_t>(), c, shifts, 150);
  Cast(rows.next<uint8_t>(), c, RoundMode::CAST_NONE, 150);
  Cast(rows.next<uint32_t>(), bits, RoundMode::CAST_NONE, 150);
  ReduceSum(rows.next<int32_t>(), shifts, shifts, 150);
  ReduceMax(rows.next<int64_t>(), longs, longs, 100, true);
}
