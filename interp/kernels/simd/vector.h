// The vector types of the target being compiled, and the few operations that need its intrinsics.
//
// The linker keeps one copy of each inline function, and it could be the one compiled for AVX-512.
// So all code in this folder lives in namespace `ptovm::PTOVM_SIMD_TARGET`, and calls no inline
// function from outside it, the standard library's included. Built-ins and constants are fine.
#pragma once

#include <cstddef>
#include <cstdint>

#ifndef PTOVM_SIMD_TARGET
#define PTOVM_SIMD_TARGET portable
#endif

#if defined(__AVX512F__) || (defined(__AVX2__) && defined(__FMA__) && defined(__F16C__))
#define PTOVM_SIMD_X86
#include <immintrin.h>
#elif defined(PTOVM_SIMD_NEON)
#include <arm_neon.h>
#endif

namespace ptovm::PTOVM_SIMD_TARGET {

#if defined(__AVX512F__)
inline constexpr int64_t lanes = 16;
#elif defined(PTOVM_SIMD_X86)
inline constexpr int64_t lanes = 8;
#else
inline constexpr int64_t lanes = 4;
#endif

template <typename T>
struct VectorType {
  using Type [[gnu::vector_size(lanes * sizeof(T))]] = T;
};

/// `lanes` elements, whatever their size. Comparing two 32-bit vectors gives `Ints` of 0 or -1.
template <typename T>
using Vector = typename VectorType<T>::Type;
using Floats = Vector<float>;
using Ints = Vector<int32_t>;
using Words = Vector<uint32_t>;

template <typename V>
inline V load(const void *from) {
  V value;
  __builtin_memcpy(&value, from, sizeof value);
  return value;
}

template <typename V>
inline void store(void *to, V value) {
  __builtin_memcpy(to, &value, sizeof value);
}

template <typename T>
inline Vector<T> splat(T value) {
  // Subtracting zero keeps the sign of -0, which adding it would not.
  return value - Vector<T>{};
}

template <typename To, typename From>
inline To bitCast(From value) {
  return __builtin_bit_cast(To, value);
}

/// Converts each lane as `static_cast` would.
template <typename To, typename From>
inline To castLanes(From value) {
  return __builtin_convertvector(value, To);
}

/// `a * b + c`, rounded once on every target.
inline Floats fusedMultiplyAdd(Floats a, Floats b, Floats c) {
#if defined(__AVX512F__)
  return _mm512_fmadd_ps(a, b, c);
#elif defined(PTOVM_SIMD_X86)
  return _mm256_fmadd_ps(a, b, c);
#elif defined(PTOVM_SIMD_NEON)
  return vfmaq_f32(c, a, b);
#else
  for (int lane = 0; lane < lanes; ++lane)
    c[lane] = __builtin_fmaf(a[lane], b[lane], c[lane]);
  return c;
#endif
}

inline Floats squareRoot(Floats value) {
#if defined(__AVX512F__)
  return _mm512_maskz_sqrt_ps(0xFFFF, value);
#elif defined(PTOVM_SIMD_X86)
  return _mm256_sqrt_ps(value);
#elif defined(PTOVM_SIMD_NEON)
  return vsqrtq_f32(value);
#else
  for (int lane = 0; lane < lanes; ++lane)
    value[lane] = __builtin_sqrtf(value[lane]);
  return value;
#endif
}

/// Replaces each NaN with the one that every instruction gives.
inline Floats canonical(Floats value) {
  // NOLINTNEXTLINE(misc-redundant-expression): only a NaN differs from itself.
  return value != value ? bitCast<Floats>(splat<uint32_t>(0x7FC00000)) : value;
}

inline Floats widenBF16(Vector<uint16_t> codes) {
  return bitCast<Floats>(castLanes<Words>(codes) << 16);
}

inline Floats widenF16(Vector<uint16_t> codes) {
#if defined(__AVX512F__)
  return _mm512_maskz_cvtph_ps(0xFFFF, bitCast<__m256i>(codes));
#elif defined(PTOVM_SIMD_X86)
  return _mm256_cvtph_ps(bitCast<__m128i>(codes));
#elif defined(PTOVM_SIMD_NEON)
  return vcvt_f32_f16(bitCast<float16x4_t>(codes));
#else
  const Words bits = castLanes<Words>(codes);
  const Words shifted = (bits & 0x7FFF) << 13;
  const Words finite = bitCast<Words>(bitCast<Floats>(shifted) * 0x1p112F);
  const Words magnitude = (bits & 0x7C00) == 0x7C00 ? shifted | 0x7F800000 : finite;
  return bitCast<Floats>(magnitude | (bits & 0x8000) << 16);
#endif
}

/// To nearest, ties to even. A NaN must be canonical.
inline Vector<uint16_t> narrowBF16(Floats value) {
  const Words bits = bitCast<Words>(value);
  return castLanes<Vector<uint16_t>>((bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
}

/// To nearest, ties to even. A NaN must be canonical.
inline Vector<uint16_t> narrowF16(Floats value) {
#if defined(__AVX512F__)
  return bitCast<Vector<uint16_t>>(_mm512_maskz_cvtps_ph(0xFFFF, value, _MM_FROUND_TO_NEAREST_INT));
#elif defined(PTOVM_SIMD_X86)
  return bitCast<Vector<uint16_t>>(_mm256_cvtps_ph(value, _MM_FROUND_TO_NEAREST_INT));
#elif defined(PTOVM_SIMD_NEON)
  return bitCast<Vector<uint16_t>>(vcvt_f16_f32(value));
#else
  const Words bits = bitCast<Words>(value);
  const Words magnitude = bits & 0x7FFFFFFF;
  // Adding one half leaves an f16 subnormal, correctly rounded, in the low bits.
  const Words subnormal = bitCast<Words>(bitCast<Floats>(magnitude) + 0.5F) - 0x3F000000;
  const Words normal = (magnitude - 0x38000000 + 0xFFF + (magnitude >> 13 & 1)) >> 13;
  const Words special = magnitude > 0x7F800000 ? splat(0x7E00U) : splat(0x7C00U);
  const Words code = magnitude < 0x38800000 ? subnormal : magnitude < 0x47800000 ? normal : special;
  return castLanes<Vector<uint16_t>>(code | (bits >> 16 & 0x8000));
#endif
}

} // namespace ptovm::PTOVM_SIMD_TARGET
