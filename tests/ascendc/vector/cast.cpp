// Conversions of tensors.
#include "rows.h"

constexpr RoundMode directed[] = {RoundMode::CAST_RINT, RoundMode::CAST_FLOOR, RoundMode::CAST_CEIL,
                                  RoundMode::CAST_ROUND, RoundMode::CAST_TRUNC};

template <typename To, typename From>
__aicore__ void convert(Rows &rows, const LocalTensor<From> &src,
                        RoundMode mode = RoundMode::CAST_NONE) {
  Cast(rows.next<To>(), src, mode, 100);
}

__global__ __vector__ void cast(GM_ADDR x, GM_ADDR z) {
  Rows rows(x, z);
  const auto f32 = rows.source<float>();
  const auto f16 = rows.source<half>();
  const auto bf16 = rows.source<bfloat16_t>();
  const auto i64 = rows.source<int64_t>();
  const auto i32 = rows.source<int32_t>();
  const auto i16 = rows.source<int16_t>();
  const auto i8 = rows.source<int8_t>();

  for (const RoundMode mode : directed) {
    convert<half>(rows, f32, mode);
    convert<bfloat16_t>(rows, f32, mode);
    convert<float>(rows, f32, mode);
    convert<int64_t>(rows, f32, mode);
    convert<int32_t>(rows, f32, mode);
    convert<int16_t>(rows, f32, mode);
    convert<int32_t>(rows, f16, mode);
    convert<int16_t>(rows, f16, mode);
    convert<int8_t>(rows, f16, mode);
    convert<uint8_t>(rows, f16, mode);
    convert<int4b_t>(rows, f16, mode);
    convert<int32_t>(rows, bf16, mode);
    convert<float>(rows, i64, mode);
    convert<float>(rows, i32, mode);
    convert<half>(rows, i16, mode);
  }
  convert<half>(rows, f32, RoundMode::CAST_ODD);
  convert<float>(rows, bf16);
  convert<int32_t>(rows, i64);
  convert<int64_t>(rows, i32);
  convert<int16_t>(rows, i32);
  convert<float>(rows, i16);
  convert<half>(rows, i8);
  convert<half>(rows, i8.ReinterpretCast<uint8_t>());
  convert<half>(rows, i8.ReinterpretCast<int4b_t>());
  SetDeqScale(half(0.0009765625));
  convert<half>(rows, i32);

  const RoundMode none = RoundMode::CAST_NONE;
  unary<half, float>(rows, [&](auto dst, auto... form) { Cast(dst, f32, none, form...); });
  unary<float>(rows, [&](auto dst, auto... form) { Cast(dst, f16, none, form...); });

  const auto a = rows.source<half>(), b = rows.source<half>();
  binary<int8_t, half>(rows, [&](auto dst, auto... form) { MulCast(dst, a, b, form...); });
  binary<int8_t, half>(rows, [&](auto dst, auto... form) { AddReluCast(dst, a, b, form...); });
  binary<uint8_t, half>(rows, [&](auto dst, auto... form) { MulCast(dst, a, b, form...); });
  binary<half, float>(rows,
                      [&](auto dst, auto... form) { SubReluCast(dst, f32, f32[8], form...); });
  binary<float>(rows, [&](auto dst, auto... form) { MulAddDst(dst, a, b, form...); });
  unary<float>(rows, [&](auto dst, auto... form) { Axpy(dst, a, half(0.75), form...); });
}
