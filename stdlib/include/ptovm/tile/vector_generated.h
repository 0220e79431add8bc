// Written by `ptovm generate cxx` from isa/table/vector.def. Do not edit.
// clang-format off
#pragma once

#include "vector_support.h"

namespace pto {

/// d = a + b.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TADD(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tadd", d, a, b, ptovm_kit::columnsIfUnlike<D, A, B>());
  return {};
}
PTOVM_INNER_NAME(TADD)

/// d = a - b.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TSUB(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tsub", d, a, b, ptovm_kit::columnsIfUnlike<D, A, B>());
  return {};
}
PTOVM_INNER_NAME(TSUB)

/// d = a * b.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TMUL(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tmul", d, a, b, ptovm_kit::columnsIfUnlike<D, A, B>());
  return {};
}
PTOVM_INNER_NAME(TMUL)

/// d = a / b. Integers truncate.
template <auto Algorithm = 0, typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TDIV(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tdiv", d, a, b, ptovm_kit::precision<Algorithm>(), ptovm_kit::columnsIfUnlike<D, A, B>());
  return {};
}
PTOVM_INNER_NAME(TDIV)

/// d = min(a, b). A NaN wins.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TMIN(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tmin", d, a, b, ptovm_kit::columnsIfUnlike<D, A, B>());
  return {};
}
PTOVM_INNER_NAME(TMIN)

/// d = max(a, b). A NaN wins.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TMAX(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tmax", d, a, b, ptovm_kit::columnsIfUnlike<D, A, B>());
  return {};
}
PTOVM_INNER_NAME(TMAX)

/// d = a - floor(a / b) * b, with the sign of b; for i64, of a.
template <auto Algorithm = 0, typename D, typename A, typename B, typename... Events, ptovm_kit::IfTile<B> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TREM(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("trem", d, a, b, ptovm_kit::precision<Algorithm>(), ptovm_kit::columnsIfUnlike<D, A, B>());
  return {};
}
template <auto Algorithm = 0, typename D, typename A, typename B, typename Tmp, typename... Events, ptovm_kit::IfTile<Tmp> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TREM(D &d, A &a, B &b, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("trem", d, a, b, ptovm_kit::scratch(tmp), ptovm_kit::precision<Algorithm>(), ptovm_kit::columnsIfUnlike<D, A, B>());
  return {};
}
PTOVM_INNER_NAME(TREM)

/// d = a - trunc(a / b) * b, with the sign of a.
template <auto Algorithm = 0, typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TFMOD(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tfmod", d, a, b, ptovm_kit::precision<Algorithm>(), ptovm_kit::columnsIfUnlike<D, A, B>());
  return {};
}
PTOVM_INNER_NAME(TFMOD)

/// d = a to the power b.
template <auto Algorithm = 0, typename D, typename A, typename B, typename... Events, ptovm_kit::IfTile<B> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TPOW(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tpow", d, a, b, ptovm_kit::precision<Algorithm>());
  return {};
}
template <auto Algorithm = 0, typename D, typename A, typename B, typename Tmp, typename... Events, ptovm_kit::IfTile<Tmp> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TPOW(D &d, A &a, B &b, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tpow", d, a, b, ptovm_kit::scratch(tmp), ptovm_kit::precision<Algorithm>());
  return {};
}
PTOVM_INNER_NAME(TPOW)

/// d = a > 0 ? a : a * b.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfTile<B> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TPRELU(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tprelu", d, a, b, ptovm_kit::columnsIfUnlike<D, A, B>());
  return {};
}
template <typename D, typename A, typename B, typename Tmp, typename... Events, ptovm_kit::IfTile<Tmp> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TPRELU(D &d, A &a, B &b, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tprelu", d, a, b, ptovm_kit::scratch(tmp), ptovm_kit::columnsIfUnlike<D, A, B>());
  return {};
}
PTOVM_INNER_NAME(TPRELU)

/// d = a & b.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TAND(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tand", d, a, b, ptovm_kit::columnsIfUnlike<D, A, B>());
  return {};
}
PTOVM_INNER_NAME(TAND)

/// d = a | b.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TOR(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tor", d, a, b, ptovm_kit::columnsIfUnlike<D, A, B>());
  return {};
}
PTOVM_INNER_NAME(TOR)

/// d = a ^ b.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfTile<B> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TXOR(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("txor", d, a, b, ptovm_kit::columnsIfUnlike<D, A, B>());
  return {};
}
template <typename D, typename A, typename B, typename Tmp, typename... Events, ptovm_kit::IfTile<Tmp> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TXOR(D &d, A &a, B &b, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("txor", d, a, b, ptovm_kit::scratch(tmp), ptovm_kit::columnsIfUnlike<D, A, B>());
  return {};
}
PTOVM_INNER_NAME(TXOR)

/// d = a << b.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TSHL(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tshl", d, a, b, ptovm_kit::columnsIfUnlike<D, A, B>());
  return {};
}
PTOVM_INNER_NAME(TSHL)

/// d = a >> b, arithmetic for signed types.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TSHR(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tshr", d, a, b, ptovm_kit::columnsIfUnlike<D, A, B>());
  return {};
}
PTOVM_INNER_NAME(TSHR)

/// Set bit j of row i of mask where a[i, j] compares true with b[i, j].
template <typename Mask, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCMP(Mask &mask, A &a, B &b, CmpMode mode, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tcmp", mask, a, b, ptovm_kit::comparison(mode));
  return {};
}
PTOVM_INNER_NAME(TCMP)

/// d = a where the bit of mask is set, else b.
template <typename D, typename Mask, typename A, typename B, typename... Events, ptovm_kit::IfTile<B> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TSEL(D &d, Mask &mask, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tsel", d, mask, a, b);
  return {};
}
template <typename D, typename Mask, typename A, typename B, typename Tmp, typename... Events, ptovm_kit::IfTile<Tmp> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TSEL(D &d, Mask &mask, A &a, B &b, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tsel", d, mask, a, b, ptovm_kit::scratch(tmp));
  return {};
}
PTOVM_INNER_NAME(TSEL)

/// d = (a + b) + c. Only the vendor's CPU simulator has it.
template <typename D, typename A, typename B, typename C, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TADDC(D &d, A &a, B &b, C &c, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("taddc", d, a, b, c);
  return {};
}
PTOVM_INNER_NAME(TADDC)

/// d = (a - b) + c. Only the vendor's CPU simulator has it.
template <typename D, typename A, typename B, typename C, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TSUBC(D &d, A &a, B &b, C &c, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tsubc", d, a, b, c);
  return {};
}
PTOVM_INNER_NAME(TSUBC)

/// d = a * b + d. a2a3 rounds the product too.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TMULADDDST(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tmuladddst", d, a, b, ptovm_kit::columnsIfUnlike<D, A, B>());
  return {};
}
PTOVM_INNER_NAME(TMULADDDST)

/// d = a * d + b. a2a3 rounds the product too.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TFUSEDMULADD(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tfusedmuladd", d, a, b, ptovm_kit::columnsIfUnlike<D, A, B>());
  return {};
}
PTOVM_INNER_NAME(TFUSEDMULADD)

/// d = max(a * d + b, 0).
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TFUSEDMULADDRELU(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tfusedmuladdrelu", d, a, b, ptovm_kit::columnsIfUnlike<D, A, B>());
  return {};
}
PTOVM_INNER_NAME(TFUSEDMULADDRELU)

/// d = max(a - b, 0).
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TSUBRELU(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tsubrelu", d, a, b, ptovm_kit::columnsIfUnlike<D, A, B>());
  return {};
}
PTOVM_INNER_NAME(TSUBRELU)

/// d = max(a + b, 0), narrowed with saturation: f32 to f16, or f16 or i16 to i8.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TADDRELUCONV(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("taddreluconv", d, a, b);
  return {};
}
PTOVM_INNER_NAME(TADDRELUCONV)

/// d = max(a - b, 0), narrowed with saturation: f32 to f16, or f16 or i16 to i8.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TSUBRELUCONV(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tsubreluconv", d, a, b);
  return {};
}
PTOVM_INNER_NAME(TSUBRELUCONV)

/// d = |a|.
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TABS(D &d, A &a, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tabs", d, a, ptovm_kit::columnsIfUnlike<D, A>());
  return {};
}
PTOVM_INNER_NAME(TABS)

/// d = a * -1.
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TNEG(D &d, A &a, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tneg", d, a, ptovm_kit::columnsIfUnlike<D, A>());
  return {};
}
PTOVM_INNER_NAME(TNEG)

/// d = ~a.
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TNOT(D &d, A &a, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tnot", d, a, ptovm_kit::columnsIfUnlike<D, A>());
  return {};
}
PTOVM_INNER_NAME(TNOT)

/// d = max(a, 0).
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TRELU(D &d, A &a, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("trelu", d, a, ptovm_kit::columnsIfUnlike<D, A>());
  return {};
}
PTOVM_INNER_NAME(TRELU)

/// d = e to the power a, within 1 ulp.
template <auto Algorithm = 0, typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TEXP(D &d, A &a, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("texp", d, a, ptovm_kit::precision<Algorithm>(), ptovm_kit::columnsIfUnlike<D, A>());
  return {};
}
PTOVM_INNER_NAME(TEXP)

/// d = the natural logarithm of a, within 1 ulp.
template <auto Algorithm = 0, typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TLOG(D &d, A &a, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tlog", d, a, ptovm_kit::precision<Algorithm>(), ptovm_kit::columnsIfUnlike<D, A>());
  return {};
}
PTOVM_INNER_NAME(TLOG)

/// d = the square root of a.
template <auto Algorithm = 0, typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TSQRT(D &d, A &a, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tsqrt", d, a, ptovm_kit::precision<Algorithm>(), ptovm_kit::columnsIfUnlike<D, A>());
  return {};
}
PTOVM_INNER_NAME(TSQRT)

/// d = 1 / sqrt(a), rounded twice.
template <auto Algorithm = 0, typename D, typename A, typename... Events, ptovm_kit::IfTile<A> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TRSQRT(D &d, A &a, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("trsqrt", d, a, ptovm_kit::precision<Algorithm>(), ptovm_kit::columnsIfUnlike<D, A>());
  return {};
}
template <auto Algorithm = 0, typename D, typename A, typename Tmp, typename... Events, ptovm_kit::IfTile<Tmp> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TRSQRT(D &d, A &a, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("trsqrt", d, a, ptovm_kit::scratch(tmp), ptovm_kit::precision<Algorithm>(), ptovm_kit::columnsIfUnlike<D, A>());
  return {};
}
PTOVM_INNER_NAME(TRSQRT)

/// d = 1 / a.
template <auto Algorithm = 0, typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TRECIP(D &d, A &a, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("trecip", d, a, ptovm_kit::precision<Algorithm>(), ptovm_kit::columnsIfUnlike<D, A>());
  return {};
}
PTOVM_INNER_NAME(TRECIP)

/// d = s. A mat tile is filled to its capacity, on mte2.
template <typename D, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TEXPANDS(D &d, typename D::DType s, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("texpands", d, s, ptovm_kit::columnsOf<D>());
  return {};
}
PTOVM_INNER_NAME(TEXPANDS)

/// d = a + s.
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TADDS(D &d, A &a, typename A::DType s, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tadds", d, a, s, ptovm_kit::columnsIfUnlike<D, A>());
  return {};
}
PTOVM_INNER_NAME(TADDS)

/// d = a + (-s).
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TSUBS(D &d, A &a, typename A::DType s, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tsubs", d, a, s, ptovm_kit::columnsIfUnlike<D, A>());
  return {};
}
PTOVM_INNER_NAME(TSUBS)

/// d = a * s.
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TMULS(D &d, A &a, typename A::DType s, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tmuls", d, a, s, ptovm_kit::columnsIfUnlike<D, A>());
  return {};
}
PTOVM_INNER_NAME(TMULS)

/// d = a / s, or s / a.
template <auto Algorithm = 0, typename D, typename A, typename... Events, ptovm_kit::IfTile<A> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TDIVS(D &d, A &a, typename A::DType s, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tdivs", d, a, s, ptovm_kit::precision<Algorithm>(), ptovm_kit::columnsIfUnlike<D, A>());
  return {};
}
template <auto Algorithm = 0, typename D, typename A, typename... Events, ptovm_kit::IfTile<A> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TDIVS(D &d, typename A::DType s, A &a, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tdivs", d, s, a, ptovm_kit::precision<Algorithm>(), ptovm_kit::columnsIfUnlike<D, A>());
  return {};
}
PTOVM_INNER_NAME(TDIVS)

/// d = min(a, s).
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TMINS(D &d, A &a, typename A::DType s, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tmins", d, a, s, ptovm_kit::columnsIfUnlike<D, A>());
  return {};
}
PTOVM_INNER_NAME(TMINS)

/// d = max(a, s).
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TMAXS(D &d, A &a, typename A::DType s, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tmaxs", d, a, s, ptovm_kit::columnsIfUnlike<D, A>());
  return {};
}
PTOVM_INNER_NAME(TMAXS)

/// trem with a scalar divisor.
template <auto Algorithm = 0, typename D, typename A, typename... Events, ptovm_kit::IfTile<A> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TREMS(D &d, A &a, typename A::DType s, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("trems", d, a, s, ptovm_kit::precision<Algorithm>(), ptovm_kit::columnsIfUnlike<D, A>());
  return {};
}
template <auto Algorithm = 0, typename D, typename A, typename Tmp, typename... Events, ptovm_kit::IfTile<Tmp> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TREMS(D &d, A &a, typename A::DType s, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("trems", d, a, s, ptovm_kit::scratch(tmp), ptovm_kit::precision<Algorithm>(), ptovm_kit::columnsIfUnlike<D, A>());
  return {};
}
PTOVM_INNER_NAME(TREMS)

/// tfmod with a scalar divisor.
template <auto Algorithm = 0, typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TFMODS(D &d, A &a, typename A::DType s, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tfmods", d, a, s, ptovm_kit::precision<Algorithm>(), ptovm_kit::columnsIfUnlike<D, A>());
  return {};
}
PTOVM_INNER_NAME(TFMODS)

/// d = a to the power s.
template <auto Algorithm = 0, typename D, typename A, typename... Events, ptovm_kit::IfTile<A> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TPOWS(D &d, A &a, typename A::DType s, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tpows", d, a, s, ptovm_kit::precision<Algorithm>(), ptovm_kit::columnsIfUnlike<D, A>());
  return {};
}
template <auto Algorithm = 0, typename D, typename A, typename Tmp, typename... Events, ptovm_kit::IfTile<Tmp> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TPOWS(D &d, A &a, typename A::DType s, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tpows", d, a, s, ptovm_kit::scratch(tmp), ptovm_kit::precision<Algorithm>(), ptovm_kit::columnsIfUnlike<D, A>());
  return {};
}
PTOVM_INNER_NAME(TPOWS)

/// d = a * s + d. a2a3 rounds the product too. d may be f32 when a is f16.
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TAXPY(D &d, A &a, typename A::DType s, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("taxpy", d, a, s, ptovm_kit::columnsIfUnlike<D, A>());
  return {};
}
PTOVM_INNER_NAME(TAXPY)

/// d = a & s.
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TANDS(D &d, A &a, typename A::DType s, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tands", d, a, s, ptovm_kit::columnsIfUnlike<D, A>());
  return {};
}
PTOVM_INNER_NAME(TANDS)

/// d = a | s.
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TORS(D &d, A &a, typename A::DType s, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tors", d, a, s, ptovm_kit::columnsIfUnlike<D, A>());
  return {};
}
PTOVM_INNER_NAME(TORS)

/// d = a ^ s.
template <typename D, typename A, typename... Events, ptovm_kit::IfTile<A> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TXORS(D &d, A &a, typename A::DType s, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("txors", d, a, s, ptovm_kit::columnsIfUnlike<D, A>());
  return {};
}
template <typename D, typename A, typename Tmp, typename... Events, ptovm_kit::IfTile<Tmp> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TXORS(D &d, A &a, typename A::DType s, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("txors", d, a, s, ptovm_kit::scratch(tmp), ptovm_kit::columnsIfUnlike<D, A>());
  return {};
}
PTOVM_INNER_NAME(TXORS)

/// d = a << s.
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TSHLS(D &d, A &a, typename A::DType s, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tshls", d, a, s, ptovm_kit::columnsIfUnlike<D, A>());
  return {};
}
PTOVM_INNER_NAME(TSHLS)

/// d = a >> s, arithmetic for signed types.
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TSHRS(D &d, A &a, typename A::DType s, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tshrs", d, a, s, ptovm_kit::columnsIfUnlike<D, A>());
  return {};
}
PTOVM_INNER_NAME(TSHRS)

/// tcmp with a scalar, or with the first element of a tile.
template <typename Mask, typename A, typename... Events, ptovm_kit::IfTile<A> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCMPS(Mask &mask, A &a, typename A::DType s, CmpMode mode, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tcmps", mask, a, s, ptovm_kit::comparison(mode));
  return {};
}
template <typename Mask, typename A, typename S, typename... Events, ptovm_kit::IfTile<S> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCMPS(Mask &mask, A &a, S &s, CmpMode mode, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tcmps", mask, a, s, ptovm_kit::comparison(mode));
  return {};
}
PTOVM_INNER_NAME(TCMPS)

/// d = a where the bit of mask is set, else s.
template <typename D, typename Mask, typename A, typename... Events, ptovm_kit::IfTile<A> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TSELS(D &d, Mask &mask, A &a, typename A::DType s, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tsels", d, mask, a, __ptovm_none(), s);
  return {};
}
template <typename D, typename Mask, typename A, typename Tmp, typename... Events, ptovm_kit::IfTile<Tmp> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TSELS(D &d, Mask &mask, A &a, Tmp &tmp, typename A::DType s, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tsels", d, mask, a, ptovm_kit::scratch(tmp), s);
  return {};
}
PTOVM_INNER_NAME(TSELS)

/// d = (a + s) + b. Only the vendor's CPU simulator has it.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TADDSC(D &d, A &a, typename A::DType s, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("taddsc", d, a, s, b);
  return {};
}
PTOVM_INNER_NAME(TADDSC)

/// d = (a - s) + b. Only the vendor's CPU simulator has it.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TSUBSC(D &d, A &a, typename A::DType s, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tsubsc", d, a, s, b);
  return {};
}
PTOVM_INNER_NAME(TSUBSC)

/// d[i, 0] = the sum of row i of a.
template <typename D, typename A, typename... Events, ptovm_kit::IfTile<A> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWSUM(D &d, A &a, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("trowsum", d, a, ptovm_kit::columnsAndRowsOf<D, A>());
  return {};
}
template <typename D, typename A, typename Tmp, typename... Events, ptovm_kit::IfTile<Tmp> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWSUM(D &d, A &a, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("trowsum", d, a, ptovm_kit::scratch(tmp), ptovm_kit::columnsAndRowsOf<D, A>());
  return {};
}
PTOVM_INNER_NAME(TROWSUM)

/// d[i, 0] = the product of row i of a.
template <typename D, typename A, typename... Events, ptovm_kit::IfTile<A> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWPROD(D &d, A &a, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("trowprod", d, a);
  return {};
}
template <typename D, typename A, typename Tmp, typename... Events, ptovm_kit::IfTile<Tmp> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWPROD(D &d, A &a, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("trowprod", d, a, ptovm_kit::scratch(tmp));
  return {};
}
PTOVM_INNER_NAME(TROWPROD)

/// d[i, 0] = the maximum of row i of a.
template <typename D, typename A, typename... Events, ptovm_kit::IfTile<A> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWMAX(D &d, A &a, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("trowmax", d, a, ptovm_kit::columnsAndRowsOf<D, A>());
  return {};
}
template <typename D, typename A, typename Tmp, typename... Events, ptovm_kit::IfTile<Tmp> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWMAX(D &d, A &a, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("trowmax", d, a, ptovm_kit::scratch(tmp), ptovm_kit::columnsAndRowsOf<D, A>());
  return {};
}
PTOVM_INNER_NAME(TROWMAX)

/// d[i, 0] = the minimum of row i of a.
template <typename D, typename A, typename... Events, ptovm_kit::IfTile<A> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWMIN(D &d, A &a, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("trowmin", d, a, ptovm_kit::columnsAndRowsOf<D, A>());
  return {};
}
template <typename D, typename A, typename Tmp, typename... Events, ptovm_kit::IfTile<Tmp> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWMIN(D &d, A &a, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("trowmin", d, a, ptovm_kit::scratch(tmp), ptovm_kit::columnsAndRowsOf<D, A>());
  return {};
}
PTOVM_INNER_NAME(TROWMIN)

/// didx[i, 0] = the first column that holds the maximum of row i; dval gets the value.
template <typename Didx, typename A, typename... Events, ptovm_kit::IfTile<A> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWARGMAX(Didx &didx, A &a, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("trowargmax", didx, a);
  return {};
}
template <typename Didx, typename A, typename Tmp, typename... Events, ptovm_kit::IfTile<Tmp> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWARGMAX(Didx &didx, A &a, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("trowargmax", didx, a, ptovm_kit::scratch(tmp));
  return {};
}
template <typename Dval, typename Didx, typename A, typename Tmp, typename... Events, ptovm_kit::IfTile<Tmp> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWARGMAX(Dval &dval, Didx &didx, A &a, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("trowargmax", dval, didx, a, ptovm_kit::scratch(tmp));
  return {};
}
PTOVM_INNER_NAME(TROWARGMAX)

/// didx[i, 0] = the first column that holds the minimum of row i; dval gets the value.
template <typename Didx, typename A, typename... Events, ptovm_kit::IfTile<A> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWARGMIN(Didx &didx, A &a, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("trowargmin", didx, a);
  return {};
}
template <typename Didx, typename A, typename Tmp, typename... Events, ptovm_kit::IfTile<Tmp> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWARGMIN(Didx &didx, A &a, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("trowargmin", didx, a, ptovm_kit::scratch(tmp));
  return {};
}
template <typename Dval, typename Didx, typename A, typename Tmp, typename... Events, ptovm_kit::IfTile<Tmp> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWARGMIN(Dval &dval, Didx &didx, A &a, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("trowargmin", dval, didx, a, ptovm_kit::scratch(tmp));
  return {};
}
PTOVM_INNER_NAME(TROWARGMIN)

/// d[0, j] = the product of column j of a.
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCOLPROD(D &d, A &a, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tcolprod", d, a);
  return {};
}
PTOVM_INNER_NAME(TCOLPROD)

/// d[0, j] = the maximum of column j of a.
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCOLMAX(D &d, A &a, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tcolmax", d, a);
  return {};
}
PTOVM_INNER_NAME(TCOLMAX)

/// d[0, j] = the minimum of column j of a.
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCOLMIN(D &d, A &a, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tcolmin", d, a);
  return {};
}
PTOVM_INNER_NAME(TCOLMIN)

/// didx[0, j] = the first row that holds the maximum of column j; dval gets the value.
template <typename Didx, typename A, typename... Events, ptovm_kit::IfTile<A> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCOLARGMAX(Didx &didx, A &a, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tcolargmax", didx, a);
  return {};
}
template <typename Didx, typename A, typename Tmp, typename... Events, ptovm_kit::IfTile<Tmp> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCOLARGMAX(Didx &didx, A &a, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tcolargmax", didx, a, ptovm_kit::scratch(tmp));
  return {};
}
template <typename Dval, typename Didx, typename A, typename Tmp, typename... Events, ptovm_kit::IfTile<Tmp> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCOLARGMAX(Dval &dval, Didx &didx, A &a, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tcolargmax", dval, didx, a, ptovm_kit::scratch(tmp));
  return {};
}
PTOVM_INNER_NAME(TCOLARGMAX)

/// didx[0, j] = the first row that holds the minimum of column j; dval gets the value.
template <typename Didx, typename A, typename... Events, ptovm_kit::IfTile<A> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCOLARGMIN(Didx &didx, A &a, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tcolargmin", didx, a);
  return {};
}
template <typename Didx, typename A, typename Tmp, typename... Events, ptovm_kit::IfTile<Tmp> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCOLARGMIN(Didx &didx, A &a, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tcolargmin", didx, a, ptovm_kit::scratch(tmp));
  return {};
}
template <typename Dval, typename Didx, typename A, typename Tmp, typename... Events, ptovm_kit::IfTile<Tmp> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCOLARGMIN(Dval &dval, Didx &didx, A &a, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tcolargmin", dval, didx, a, ptovm_kit::scratch(tmp));
  return {};
}
PTOVM_INNER_NAME(TCOLARGMIN)

/// d[i, k] = a[i, 2k] + a[i, 2k + 1]. The right half of d is not written.
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TPAIRREDUCESUM(D &d, A &a, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tpairreducesum", d, a, ptovm_kit::columnsOf<D, A>());
  return {};
}
PTOVM_INNER_NAME(TPAIRREDUCESUM)

/// d[i, j] = a[i, j] + b[i, 0]. If only b has the shape of d, a is broadcast.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfTile<B> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWEXPANDADD(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("trowexpandadd", d, a, b, ptovm_kit::columnsOf<D>());
  return {};
}
template <typename D, typename A, typename B, typename Tmp, typename... Events, ptovm_kit::IfTile<Tmp> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWEXPANDADD(D &d, A &a, B &b, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("trowexpandadd", d, a, b, ptovm_kit::scratch(tmp), ptovm_kit::columnsOf<D>());
  return {};
}
PTOVM_INNER_NAME(TROWEXPANDADD)

/// d[i, j] = a[i, j] - b[i, 0]. If only b has the shape of d, a is broadcast.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfTile<B> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWEXPANDSUB(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("trowexpandsub", d, a, b, ptovm_kit::columnsOf<D>());
  return {};
}
template <typename D, typename A, typename B, typename Tmp, typename... Events, ptovm_kit::IfTile<Tmp> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWEXPANDSUB(D &d, A &a, B &b, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("trowexpandsub", d, a, b, ptovm_kit::scratch(tmp), ptovm_kit::columnsOf<D>());
  return {};
}
PTOVM_INNER_NAME(TROWEXPANDSUB)

/// d[i, j] = a[i, j] * b[i, 0]. If only b has the shape of d, a is broadcast.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfTile<B> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWEXPANDMUL(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("trowexpandmul", d, a, b, ptovm_kit::columnsOf<D>());
  return {};
}
template <typename D, typename A, typename B, typename Tmp, typename... Events, ptovm_kit::IfTile<Tmp> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWEXPANDMUL(D &d, A &a, B &b, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("trowexpandmul", d, a, b, ptovm_kit::scratch(tmp), ptovm_kit::columnsOf<D>());
  return {};
}
PTOVM_INNER_NAME(TROWEXPANDMUL)

/// d[i, j] = a[i, j] / b[i, 0]. If only b has the shape of d, a is broadcast.
template <auto Algorithm = 0, typename D, typename A, typename B, typename... Events, ptovm_kit::IfTile<B> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWEXPANDDIV(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("trowexpanddiv", d, a, b, ptovm_kit::columnsOf<D>());
  return {};
}
template <auto Algorithm = 0, typename D, typename A, typename B, typename Tmp, typename... Events, ptovm_kit::IfTile<Tmp> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWEXPANDDIV(D &d, A &a, B &b, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("trowexpanddiv", d, a, b, ptovm_kit::scratch(tmp), ptovm_kit::columnsOf<D>());
  return {};
}
PTOVM_INNER_NAME(TROWEXPANDDIV)

/// d[i, j] = max(a[i, j], b[i, 0]). If only b has the shape of d, a is broadcast.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfTile<B> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWEXPANDMAX(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("trowexpandmax", d, a, b, ptovm_kit::columnsOf<D>());
  return {};
}
template <typename D, typename A, typename B, typename Tmp, typename... Events, ptovm_kit::IfTile<Tmp> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWEXPANDMAX(D &d, A &a, B &b, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("trowexpandmax", d, a, b, ptovm_kit::scratch(tmp), ptovm_kit::columnsOf<D>());
  return {};
}
PTOVM_INNER_NAME(TROWEXPANDMAX)

/// d[i, j] = min(a[i, j], b[i, 0]). If only b has the shape of d, a is broadcast.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfTile<B> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWEXPANDMIN(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("trowexpandmin", d, a, b, ptovm_kit::columnsOf<D>());
  return {};
}
template <typename D, typename A, typename B, typename Tmp, typename... Events, ptovm_kit::IfTile<Tmp> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWEXPANDMIN(D &d, A &a, B &b, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("trowexpandmin", d, a, b, ptovm_kit::scratch(tmp), ptovm_kit::columnsOf<D>());
  return {};
}
PTOVM_INNER_NAME(TROWEXPANDMIN)

/// d[i, j] = exp(a[i, j] - b[i, 0]). If only b has the shape of d, a is broadcast.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfTile<B> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWEXPANDEXPDIF(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("trowexpandexpdif", d, a, b, ptovm_kit::columnsOf<D>());
  return {};
}
template <typename D, typename A, typename B, typename Tmp, typename... Events, ptovm_kit::IfTile<Tmp> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWEXPANDEXPDIF(D &d, A &a, B &b, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("trowexpandexpdif", d, a, b, ptovm_kit::scratch(tmp), ptovm_kit::columnsOf<D>());
  return {};
}
PTOVM_INNER_NAME(TROWEXPANDEXPDIF)

/// d[i, j] = a[0, j].
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCOLEXPAND(D &d, A &a, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tcolexpand", d, a);
  return {};
}
PTOVM_INNER_NAME(TCOLEXPAND)

/// d[i, j] = a[i, j] + b[0, j]. If only b has the shape of d, a is broadcast.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCOLEXPANDADD(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tcolexpandadd", d, a, b, ptovm_kit::columnsOf<D>());
  return {};
}
PTOVM_INNER_NAME(TCOLEXPANDADD)

/// d[i, j] = a[i, j] - b[0, j]. If only b has the shape of d, a is broadcast.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCOLEXPANDSUB(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tcolexpandsub", d, a, b, ptovm_kit::columnsOf<D>());
  return {};
}
PTOVM_INNER_NAME(TCOLEXPANDSUB)

/// d[i, j] = a[i, j] * b[0, j]. If only b has the shape of d, a is broadcast.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCOLEXPANDMUL(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tcolexpandmul", d, a, b, ptovm_kit::columnsOf<D>());
  return {};
}
PTOVM_INNER_NAME(TCOLEXPANDMUL)

/// d[i, j] = a[i, j] / b[0, j]. If only b has the shape of d, a is broadcast.
template <auto Algorithm = 0, typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCOLEXPANDDIV(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tcolexpanddiv", d, a, b, ptovm_kit::columnsOf<D>());
  return {};
}
PTOVM_INNER_NAME(TCOLEXPANDDIV)

/// d[i, j] = max(a[i, j], b[0, j]). If only b has the shape of d, a is broadcast.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCOLEXPANDMAX(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tcolexpandmax", d, a, b, ptovm_kit::columnsOf<D>());
  return {};
}
PTOVM_INNER_NAME(TCOLEXPANDMAX)

/// d[i, j] = min(a[i, j], b[0, j]). If only b has the shape of d, a is broadcast.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCOLEXPANDMIN(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tcolexpandmin", d, a, b, ptovm_kit::columnsOf<D>());
  return {};
}
PTOVM_INNER_NAME(TCOLEXPANDMIN)

/// d[i, j] = exp(a[i, j] - b[0, j]). If only b has the shape of d, a is broadcast.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCOLEXPANDEXPDIF(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tcolexpandexpdif", d, a, b, ptovm_kit::columnsOf<D>());
  return {};
}
PTOVM_INNER_NAME(TCOLEXPANDEXPDIF)

/// d = a + b where both are valid; elsewhere, the one that is.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TPARTADD(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tpartadd", d, a, b);
  return {};
}
PTOVM_INNER_NAME(TPARTADD)

/// d = a * b where both are valid; elsewhere, the one that is.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TPARTMUL(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tpartmul", d, a, b);
  return {};
}
PTOVM_INNER_NAME(TPARTMUL)

/// d = max(a, b) where both are valid; elsewhere, the one that is.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TPARTMAX(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tpartmax", d, a, b);
  return {};
}
PTOVM_INNER_NAME(TPARTMAX)

/// d = min(a, b) where both are valid; elsewhere, the one that is.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TPARTMIN(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tpartmin", d, a, b);
  return {};
}
PTOVM_INNER_NAME(TPARTMIN)

/// tpartmax that also keeps the index of the winner. a wins a tie.
template <typename D, typename A, typename B, typename Didx, typename Aidx, typename Bidx, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TPARTARGMAX(D &d, A &a, B &b, Didx &didx, Aidx &aidx, Bidx &bidx, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tpartargmax", d, a, b, didx, aidx, bidx);
  return {};
}
PTOVM_INNER_NAME(TPARTARGMAX)

/// tpartmin that also keeps the index of the winner. a wins a tie.
template <typename D, typename A, typename B, typename Didx, typename Aidx, typename Bidx, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TPARTARGMIN(D &d, A &a, B &b, Didx &didx, Aidx &aidx, Bidx &bidx, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tpartargmin", d, a, b, didx, aidx, bidx);
  return {};
}
PTOVM_INNER_NAME(TPARTARGMIN)

} // namespace pto
