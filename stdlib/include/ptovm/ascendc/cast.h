// Conversions.
#pragma once

#include "lanes.h"

namespace AscendC {

enum class RoundMode : uint8_t {
  CAST_NONE,
  CAST_RINT,
  CAST_FLOOR,
  CAST_CEIL,
  CAST_ROUND,
  CAST_TRUNC,
  CAST_ODD
};

} // namespace AscendC

namespace ptovm_asc {

inline float dequantScale = 1;

/// A bit for each `RoundMode` that a2a3 has for these types.
template <typename To, typename From>
constexpr unsigned roundingsOnA2A3() {
  constexpr unsigned plain = 1, directed = 0b111110, odd = 64;
  if (isOneOf<From, half>)
    return isOneOf<To, float>                      ? plain
           : isOneOf<To, int32_t, int16_t>         ? directed
           : isOneOf<To, int8_t, uint8_t, int4b_t> ? plain | directed
                                                   : 0;
  if (isOneOf<From, float>)
    return isOneOf<To, half>                                           ? plain | directed | odd
           : isOneOf<To, float, bfloat16_t, int64_t, int32_t, int16_t> ? directed
                                                                       : 0;
  if (isOneOf<From, bfloat16_t>)
    return isOneOf<To, float> ? plain : isOneOf<To, int32_t> ? directed : 0;
  if (isOneOf<From, int8_t, uint8_t, int4b_t>)
    return isOneOf<To, half> ? plain : 0;
  if (isOneOf<From, int16_t>)
    return isOneOf<To, half> ? plain | directed : isOneOf<To, float> ? plain : 0;
  if (isOneOf<From, int32_t>)
    return isOneOf<To, half>               ? plain | directed | odd
           : isOneOf<To, float>            ? plain | directed
           : isOneOf<To, int16_t, int64_t> ? plain
                                           : 0;
  if (isOneOf<From, int64_t>)
    return isOneOf<To, float> ? directed : isOneOf<To, int32_t> ? plain : 0;
  return 0;
}

PTOVM_INLINE Operand roundingOption(RoundMode mode) {
  return word("round", "none rint floor ceil round trunc odd", mode);
}

template <typename Lanes, typename T, typename U>
PTOVM_INLINE void castLanes(const Lanes &lanes, const LocalTensor<T> &dst,
                            const LocalTensor<U> &src, RoundMode mode) {
  if constexpr (!onA5) {
    constexpr unsigned modes = roundingsOnA2A3<T, U>();
    if (modes == 0)
      __ptovm_refuse("a2a3 has no Cast between these two types: convert through half or float");
    if (__ptovm_on_vector())
      expect(modes >> static_cast<int>(mode) & 1,
             (modes & 2) != 0 ? "a2a3 has no Cast between these types with this RoundMode, so a "
                                "card would write nothing; use CAST_RINT"
                              : "a2a3 has no Cast between these types with this RoundMode, so a "
                                "card would write nothing; use CAST_NONE");
  }
  if constexpr (isOneOf<T, half> && isOneOf<U, int32_t>)
    lanes.template run<T, U>("vcast", out(dst), in(src), dequantScale);
  else
    lanes.template run<T, U>("vcast", out(dst), in(src), roundingOption(mode));
}

} // namespace ptovm_asc

namespace AscendC {

template <typename T, typename U>
PTOVM_INLINE void Cast(const LocalTensor<T> &dst, const LocalTensor<U> &src, RoundMode roundMode,
                       uint32_t count) {
  ptovm_asc::castLanes(ptovm_asc::Counted<>{count}, dst, src, roundMode);
}
template <typename T, typename U, bool IsSetMask = true>
PTOVM_INLINE void Cast(const LocalTensor<T> &dst, const LocalTensor<U> &src, RoundMode roundMode,
                       ptovm_asc::Mask mask, long repeatTime, const UnaryRepeatParams &params) {
  ptovm_asc::castLanes(ptovm_asc::Unary<IsSetMask>{mask, repeatTime, params}, dst, src, roundMode);
}

template <typename T, RoundMode Mode>
PTOVM_INLINE void Truncate(const LocalTensor<T> &dst, const LocalTensor<T> &src, uint32_t count) {
  PTOVM_NEEDS_A5("Truncate");
  Cast(dst, src, Mode, count);
}

/// For a `Cast` from `int32_t` to `half`.
PTOVM_INLINE void SetDeqScale(half scale) { ptovm_asc::dequantScale = scale; }

template <typename T, typename U, RoundMode Mode>
PTOVM_INLINE U Cast(T value) {
  using namespace ptovm_asc;
  const Operand result = __ptovm_out();
  issue("cvt", typeOption<U>(), result, value, roundingOption(Mode));
  return valueOf<U>(result);
}
template <typename T, typename U, RoundMode Mode>
PTOVM_INLINE U ScalarCast(T value) {
  return Cast<T, U, Mode>(value);
}

PTOVM_INLINE bfloat16_t ToBfloat16(float value) { return static_cast<bfloat16_t>(value); }
template <typename T>
PTOVM_INLINE float ToFloat(T value) {
  return static_cast<float>(value);
}
PTOVM_INLINE bfloat16_t Cast(float value) { return ToBfloat16(value); }
PTOVM_INLINE float Cast(bfloat16_t value) { return ToFloat(value); }

} // namespace AscendC
