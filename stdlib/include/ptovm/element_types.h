// The element types that C++ lacks, and the assembly language's word for every element type.
#pragma once

#include "machine.h"

#include <cstddef>
#include <cstdint>
#include <type_traits>

// Clang's own `__fp16` cannot be a parameter or a result.
#define __fp16 _Float16
using half = _Float16;
using bfloat16_t = __bf16;
using float16_t = half;
using float32_t = float;

// These are only stored and moved. An `x2` type holds two elements, the even one in its low half.
struct float8_e4m3_t {
  uint8_t bits;
};
struct float8_e5m2_t {
  uint8_t bits;
};
struct float8_e8m0_t {
  uint8_t bits;
};
struct hifloat8_t {
  uint8_t bits;
};
struct float4_e2m1x2_t {
  uint8_t bits;
};
struct float4_e1m2x2_t {
  uint8_t bits;
};

namespace ptovm_kit {

template <typename T>
constexpr const char *integerWord() {
  static_assert(std::is_integral_v<T>, "this is not an element type");
  constexpr const char *words[2][4] = {{"u8", "u16", "u32", "u64"}, {"i8", "i16", "i32", "i64"}};
  return words[std::is_signed_v<T>][__builtin_ctz(sizeof(T))];
}

template <typename T>
inline constexpr const char *unqualifiedWord = integerWord<T>();
#define PTOVM_ELEMENT_WORD(Type, word)                                                             \
  template <>                                                                                      \
  inline constexpr const char *unqualifiedWord<Type> = word
PTOVM_ELEMENT_WORD(half, "f16");
PTOVM_ELEMENT_WORD(bfloat16_t, "bf16");
PTOVM_ELEMENT_WORD(float, "f32");
PTOVM_ELEMENT_WORD(double, "f64");
PTOVM_ELEMENT_WORD(float8_e4m3_t, "e4m3");
PTOVM_ELEMENT_WORD(float8_e5m2_t, "e5m2");
PTOVM_ELEMENT_WORD(float8_e8m0_t, "e8m0");
PTOVM_ELEMENT_WORD(hifloat8_t, "hif8");
PTOVM_ELEMENT_WORD(float4_e2m1x2_t, "e2m1");
PTOVM_ELEMENT_WORD(float4_e1m2x2_t, "e1m2");

template <typename T>
inline constexpr const char *elementWord = unqualifiedWord<std::remove_cv_t<T>>;

template <typename T, typename... Choices>
inline constexpr bool isOneOf = (std::is_same_v<std::remove_cv_t<T>, Choices> || ...);

template <typename T>
inline constexpr bool isReal = isOneOf<T, half, bfloat16_t, float, double>;

/// The bits of one element, which is half of an object of a 4-bit type.
template <typename T>
inline constexpr int elementBits = isOneOf<T, float4_e2m1x2_t, float4_e1m2x2_t> ? 4 : 8 * sizeof(T);

} // namespace ptovm_kit
