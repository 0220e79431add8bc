// Sizes and encodings of elements, and padding values.
#pragma once

#include "../int4.h"
#include "enums.h"

namespace pto {

template <typename T, typename... Choices>
inline constexpr bool isSupportType = ptovm_kit::isOneOf<T, Choices...>;

template <typename T>
PTOVM_INLINE constexpr uint32_t GetByteSize(uint32_t count) {
  return ptovm_kit::isOneOf<T, float4_e2m1x2_t, float4_e1m2x2_t> ? (count + 1) / 2
                                                                 : count * sizeof(T);
}

/// A float and its encoding.
template <typename T>
union FloatIntUnion {
  using UIntegerType = std::conditional_t<sizeof(T) == 4, uint32_t, uint16_t>;
  UIntegerType i;
  T f;

  PTOVM_INLINE constexpr FloatIntUnion(UIntegerType bits = 0) : i(bits) {}
};
using FloatUnion = FloatIntUnion<float>;
using HalfUnion = FloatIntUnion<half>;

/// Pads with the encoding of `value`.
template <typename T>
PTOVM_INLINE constexpr PadValue PadValueCustom(T value) {
  static_assert(sizeof(T) <= 4, "a padding value has at most 32 bits");
  using Bits = std::conditional_t<sizeof(T) == 1, uint8_t,
                                  std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>>;
  return PadValue{static_cast<uint64_t>(PadValue::CustomBase) | __builtin_bit_cast(Bits, value)};
}

PTOVM_INLINE constexpr PadValue PadValueCustom16(uint16_t bits) { return PadValueCustom(bits); }

template <auto Value>
inline constexpr PadValue PadCustom = PadValueCustom(
    static_cast<std::conditional_t<std::is_integral_v<decltype(Value)>, uint32_t, float>>(Value));

PTOVM_INLINE constexpr bool isCustomPadValue(PadValue pad) { return pad >= PadValue::CustomBase; }

PTOVM_INLINE constexpr uint32_t getCustomPadBits(PadValue pad) {
  return static_cast<uint32_t>(pad);
}

} // namespace pto
