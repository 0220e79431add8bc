// Written by `ptovm generate cxx` from isa/table/vector.def. Do not edit.
// clang-format off
#pragma once

#include "vector_support.h"

namespace pto {

/// d = a + b.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TADD(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("tadd");
  return ptovm_kit::issueWith<sync>("tadd", d, a, b);
}

/// d = a - b.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TSUB(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("tsub");
  return ptovm_kit::issueWith<sync>("tsub", d, a, b);
}

/// d = a * b.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TMUL(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("tmul");
  return ptovm_kit::issueWith<sync>("tmul", d, a, b);
}

/// d = a / b. Integers truncate.
template <auto Algorithm = 0, typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TDIV(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("tdiv");
  return ptovm_kit::issueWith<sync>("tdiv", d, a, b, ptovm_kit::precision<Algorithm>());
}

/// d = min(a, b). A NaN wins.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TMIN(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("tmin");
  return ptovm_kit::issueWith<sync>("tmin", d, a, b);
}

/// d = max(a, b). A NaN wins.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TMAX(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("tmax");
  return ptovm_kit::issueWith<sync>("tmax", d, a, b);
}

/// d = a - floor(a / b) * b, with the sign of b; for i64, of a.
template <auto Algorithm = 0, typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TREM(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("trem");
  return ptovm_kit::issueWith<sync>("trem", d, a, b, ptovm_kit::precision<Algorithm>());
}
template <auto Algorithm = 0, typename D, typename A, typename B, typename Tmp, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TREM(D &d, A &a, B &b, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B, Tmp>("trem");
  return ptovm_kit::issueWith<sync>("trem", d, a, b, tmp, ptovm_kit::precision<Algorithm>());
}

/// d = a - trunc(a / b) * b, with the sign of a.
template <auto Algorithm = 0, typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TFMOD(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("tfmod");
  return ptovm_kit::issueWith<sync>("tfmod", d, a, b, ptovm_kit::precision<Algorithm>());
}

/// d = a to the power b.
template <auto Algorithm = 0, typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TPOW(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("tpow");
  return ptovm_kit::issueWith<sync>("tpow", d, a, b, ptovm_kit::precision<Algorithm>());
}
template <auto Algorithm = 0, typename D, typename A, typename B, typename Tmp, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TPOW(D &d, A &a, B &b, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B, Tmp>("tpow");
  return ptovm_kit::issueWith<sync>("tpow", d, a, b, tmp, ptovm_kit::precision<Algorithm>());
}

/// d = a > 0 ? a : a * b.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TPRELU(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("tprelu");
  return ptovm_kit::issueWith<sync>("tprelu", d, a, b);
}
template <typename D, typename A, typename B, typename Tmp, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TPRELU(D &d, A &a, B &b, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B, Tmp>("tprelu");
  return ptovm_kit::issueWith<sync>("tprelu", d, a, b, tmp);
}

/// d = a & b.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TAND(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("tand");
  return ptovm_kit::issueWith<sync>("tand", d, a, b);
}

/// d = a | b.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TOR(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("tor");
  return ptovm_kit::issueWith<sync>("tor", d, a, b);
}

/// d = a ^ b.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TXOR(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("txor");
  return ptovm_kit::issueWith<sync>("txor", d, a, b);
}
template <typename D, typename A, typename B, typename Tmp, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TXOR(D &d, A &a, B &b, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B, Tmp>("txor");
  return ptovm_kit::issueWith<sync>("txor", d, a, b, tmp);
}

/// d = a << b.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TSHL(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("tshl");
  return ptovm_kit::issueWith<sync>("tshl", d, a, b);
}

/// d = a >> b, arithmetic for signed types.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TSHR(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("tshr");
  return ptovm_kit::issueWith<sync>("tshr", d, a, b);
}

/// Set bit j of row i of mask where a[i, j] compares true with b[i, j].
template <typename Mask, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCMP(Mask &mask, A &a, B &b, CmpMode mode, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<Mask, A, B>("tcmp");
  return ptovm_kit::issueWith<sync>("tcmp", mask, a, b, ptovm_kit::comparison(mode));
}

/// d = a where the bit of mask is set, else b.
template <typename D, typename Mask, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TSEL(D &d, Mask &mask, A &a, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, Mask, A, B>("tsel");
  return ptovm_kit::issueWith<sync>("tsel", d, mask, a, b);
}
template <typename D, typename Mask, typename A, typename B, typename Tmp, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TSEL(D &d, Mask &mask, A &a, B &b, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, Mask, A, B, Tmp>("tsel");
  return ptovm_kit::issueWith<sync>("tsel", d, mask, a, b, tmp);
}

/// d = (a + b) + c. Only the vendor's CPU simulator has it.
template <typename D, typename A, typename B, typename C, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TADDC(D &d, A &a, B &b, C &c, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B, C>("taddc");
  return ptovm_kit::issueWith<sync>("taddc", d, a, b, c);
}

/// d = (a - b) + c. Only the vendor's CPU simulator has it.
template <typename D, typename A, typename B, typename C, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TSUBC(D &d, A &a, B &b, C &c, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B, C>("tsubc");
  return ptovm_kit::issueWith<sync>("tsubc", d, a, b, c);
}

/// d = a * b + d, rounded once.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TMULADDDST(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("tmuladddst");
  return ptovm_kit::issueWith<sync>("tmuladddst", d, a, b);
}

/// d = a * d + b, rounded once.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TFUSEDMULADD(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("tfusedmuladd");
  return ptovm_kit::issueWith<sync>("tfusedmuladd", d, a, b);
}

/// d = max(a * d + b, 0).
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TFUSEDMULADDRELU(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("tfusedmuladdrelu");
  return ptovm_kit::issueWith<sync>("tfusedmuladdrelu", d, a, b);
}

/// d = max(a - b, 0).
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TSUBRELU(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("tsubrelu");
  return ptovm_kit::issueWith<sync>("tsubrelu", d, a, b);
}

/// d = max(a + b, 0), narrowed with saturation: f32 to f16, or f16 or i16 to i8.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TADDRELUCONV(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("taddreluconv");
  return ptovm_kit::issueWith<sync>("taddreluconv", d, a, b);
}

/// d = max(a - b, 0), narrowed with saturation: f32 to f16, or f16 or i16 to i8.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TSUBRELUCONV(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("tsubreluconv");
  return ptovm_kit::issueWith<sync>("tsubreluconv", d, a, b);
}

/// d = |a|.
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TABS(D &d, A &a, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A>("tabs");
  return ptovm_kit::issueWith<sync>("tabs", d, a);
}

/// d = a * -1.
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TNEG(D &d, A &a, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A>("tneg");
  return ptovm_kit::issueWith<sync>("tneg", d, a);
}

/// d = ~a.
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TNOT(D &d, A &a, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A>("tnot");
  return ptovm_kit::issueWith<sync>("tnot", d, a);
}

/// d = max(a, 0).
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TRELU(D &d, A &a, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A>("trelu");
  return ptovm_kit::issueWith<sync>("trelu", d, a);
}

/// d = e to the power a, within 1 ulp.
template <auto Algorithm = 0, typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TEXP(D &d, A &a, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A>("texp");
  return ptovm_kit::issueWith<sync>("texp", d, a, ptovm_kit::precision<Algorithm>());
}

/// d = the natural logarithm of a, within 1 ulp.
template <auto Algorithm = 0, typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TLOG(D &d, A &a, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A>("tlog");
  return ptovm_kit::issueWith<sync>("tlog", d, a, ptovm_kit::precision<Algorithm>());
}

/// d = the square root of a.
template <auto Algorithm = 0, typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TSQRT(D &d, A &a, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A>("tsqrt");
  return ptovm_kit::issueWith<sync>("tsqrt", d, a, ptovm_kit::precision<Algorithm>());
}

/// d = 1 / sqrt(a), rounded twice.
template <auto Algorithm = 0, typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TRSQRT(D &d, A &a, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A>("trsqrt");
  return ptovm_kit::issueWith<sync>("trsqrt", d, a, ptovm_kit::precision<Algorithm>());
}
template <auto Algorithm = 0, typename D, typename A, typename Tmp, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TRSQRT(D &d, A &a, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, Tmp>("trsqrt");
  return ptovm_kit::issueWith<sync>("trsqrt", d, a, tmp, ptovm_kit::precision<Algorithm>());
}

/// d = 1 / a.
template <auto Algorithm = 0, typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TRECIP(D &d, A &a, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A>("trecip");
  return ptovm_kit::issueWith<sync>("trecip", d, a, ptovm_kit::precision<Algorithm>());
}

/// d = s. A mat tile is filled to its capacity, on mte2.
template <typename D, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TEXPANDS(D &d, typename D::DType s, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D>("texpands");
  return ptovm_kit::issueWith<sync>("texpands", d, s);
}

/// d = a + s.
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TADDS(D &d, A &a, typename A::DType s, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A>("tadds");
  return ptovm_kit::issueWith<sync>("tadds", d, a, s);
}

/// d = a + (-s).
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TSUBS(D &d, A &a, typename A::DType s, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A>("tsubs");
  return ptovm_kit::issueWith<sync>("tsubs", d, a, s);
}

/// d = a * s.
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TMULS(D &d, A &a, typename A::DType s, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A>("tmuls");
  return ptovm_kit::issueWith<sync>("tmuls", d, a, s);
}

/// d = a / s, or s / a.
template <auto Algorithm = 0, typename D, typename A, typename... Events, ptovm_kit::IfTile<A> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TDIVS(D &d, A &a, typename A::DType s, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A>("tdivs");
  return ptovm_kit::issueWith<sync>("tdivs", d, a, s, ptovm_kit::precision<Algorithm>());
}
template <auto Algorithm = 0, typename D, typename A, typename... Events, ptovm_kit::IfTile<A> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TDIVS(D &d, typename A::DType s, A &a, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A>("tdivs");
  return ptovm_kit::issueWith<sync>("tdivs", d, s, a, ptovm_kit::precision<Algorithm>());
}

/// d = min(a, s).
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TMINS(D &d, A &a, typename A::DType s, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A>("tmins");
  return ptovm_kit::issueWith<sync>("tmins", d, a, s);
}

/// d = max(a, s).
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TMAXS(D &d, A &a, typename A::DType s, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A>("tmaxs");
  return ptovm_kit::issueWith<sync>("tmaxs", d, a, s);
}

/// trem with a scalar divisor.
template <auto Algorithm = 0, typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TREMS(D &d, A &a, typename A::DType s, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A>("trems");
  return ptovm_kit::issueWith<sync>("trems", d, a, s, ptovm_kit::precision<Algorithm>());
}
template <auto Algorithm = 0, typename D, typename A, typename Tmp, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TREMS(D &d, A &a, typename A::DType s, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, Tmp>("trems");
  return ptovm_kit::issueWith<sync>("trems", d, a, s, tmp, ptovm_kit::precision<Algorithm>());
}

/// tfmod with a scalar divisor.
template <auto Algorithm = 0, typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TFMODS(D &d, A &a, typename A::DType s, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A>("tfmods");
  return ptovm_kit::issueWith<sync>("tfmods", d, a, s, ptovm_kit::precision<Algorithm>());
}

/// d = a to the power s.
template <auto Algorithm = 0, typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TPOWS(D &d, A &a, typename A::DType s, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A>("tpows");
  return ptovm_kit::issueWith<sync>("tpows", d, a, s, ptovm_kit::precision<Algorithm>());
}
template <auto Algorithm = 0, typename D, typename A, typename Tmp, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TPOWS(D &d, A &a, typename A::DType s, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, Tmp>("tpows");
  return ptovm_kit::issueWith<sync>("tpows", d, a, s, tmp, ptovm_kit::precision<Algorithm>());
}

/// d = a * s + d, rounded once. d may be f32 when a is f16.
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TAXPY(D &d, A &a, typename A::DType s, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A>("taxpy");
  return ptovm_kit::issueWith<sync>("taxpy", d, a, s);
}

/// d = a & s.
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TANDS(D &d, A &a, typename A::DType s, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A>("tands");
  return ptovm_kit::issueWith<sync>("tands", d, a, s);
}

/// d = a | s.
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TORS(D &d, A &a, typename A::DType s, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A>("tors");
  return ptovm_kit::issueWith<sync>("tors", d, a, s);
}

/// d = a ^ s.
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TXORS(D &d, A &a, typename A::DType s, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A>("txors");
  return ptovm_kit::issueWith<sync>("txors", d, a, s);
}
template <typename D, typename A, typename Tmp, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TXORS(D &d, A &a, typename A::DType s, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, Tmp>("txors");
  return ptovm_kit::issueWith<sync>("txors", d, a, s, tmp);
}

/// d = a << s.
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TSHLS(D &d, A &a, typename A::DType s, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A>("tshls");
  return ptovm_kit::issueWith<sync>("tshls", d, a, s);
}

/// d = a >> s, arithmetic for signed types.
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TSHRS(D &d, A &a, typename A::DType s, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A>("tshrs");
  return ptovm_kit::issueWith<sync>("tshrs", d, a, s);
}

/// tcmp with a scalar, or with the first element of a tile.
template <typename Mask, typename A, typename... Events, ptovm_kit::IfTile<A> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCMPS(Mask &mask, A &a, typename A::DType s, CmpMode mode, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<Mask, A>("tcmps");
  return ptovm_kit::issueWith<sync>("tcmps", mask, a, s, ptovm_kit::comparison(mode));
}
template <typename Mask, typename A, typename S, typename... Events, ptovm_kit::IfTile<S> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCMPS(Mask &mask, A &a, S &s, CmpMode mode, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<Mask, A, S>("tcmps");
  return ptovm_kit::issueWith<sync>("tcmps", mask, a, s, ptovm_kit::comparison(mode));
}

/// d = a where the bit of mask is set, else s.
template <typename D, typename Mask, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TSELS(D &d, Mask &mask, A &a, typename A::DType s, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, Mask, A>("tsels");
  return ptovm_kit::issueWith<sync>("tsels", d, mask, a, __ptovm_none(), s);
}
template <typename D, typename Mask, typename A, typename Tmp, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TSELS(D &d, Mask &mask, A &a, Tmp &tmp, typename A::DType s, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, Mask, A, Tmp>("tsels");
  return ptovm_kit::issueWith<sync>("tsels", d, mask, a, tmp, s);
}

/// d = (a + s) + b. Only the vendor's CPU simulator has it.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TADDSC(D &d, A &a, typename A::DType s, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("taddsc");
  return ptovm_kit::issueWith<sync>("taddsc", d, a, s, b);
}

/// d = (a - s) + b. Only the vendor's CPU simulator has it.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TSUBSC(D &d, A &a, typename A::DType s, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("tsubsc");
  return ptovm_kit::issueWith<sync>("tsubsc", d, a, s, b);
}

/// d[i, 0] = the sum of row i of a.
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWSUM(D &d, A &a, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A>("trowsum");
  return ptovm_kit::issueWith<sync>("trowsum", d, a);
}
template <typename D, typename A, typename Tmp, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWSUM(D &d, A &a, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, Tmp>("trowsum");
  return ptovm_kit::issueWith<sync>("trowsum", d, a, tmp);
}

/// d[i, 0] = the product of row i of a.
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWPROD(D &d, A &a, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A>("trowprod");
  return ptovm_kit::issueWith<sync>("trowprod", d, a);
}
template <typename D, typename A, typename Tmp, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWPROD(D &d, A &a, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, Tmp>("trowprod");
  return ptovm_kit::issueWith<sync>("trowprod", d, a, tmp);
}

/// d[i, 0] = the maximum of row i of a.
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWMAX(D &d, A &a, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A>("trowmax");
  return ptovm_kit::issueWith<sync>("trowmax", d, a);
}
template <typename D, typename A, typename Tmp, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWMAX(D &d, A &a, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, Tmp>("trowmax");
  return ptovm_kit::issueWith<sync>("trowmax", d, a, tmp);
}

/// d[i, 0] = the minimum of row i of a.
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWMIN(D &d, A &a, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A>("trowmin");
  return ptovm_kit::issueWith<sync>("trowmin", d, a);
}
template <typename D, typename A, typename Tmp, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWMIN(D &d, A &a, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, Tmp>("trowmin");
  return ptovm_kit::issueWith<sync>("trowmin", d, a, tmp);
}

/// didx[i, 0] = the first column that holds the maximum of row i; dval gets the value.
template <typename Didx, typename A, typename... Events, ptovm_kit::IfTile<A> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWARGMAX(Didx &didx, A &a, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<Didx, A>("trowargmax");
  return ptovm_kit::issueWith<sync>("trowargmax", didx, a);
}
template <typename Didx, typename A, typename Tmp, typename... Events, ptovm_kit::IfTile<Tmp> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWARGMAX(Didx &didx, A &a, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<Didx, A, Tmp>("trowargmax");
  return ptovm_kit::issueWith<sync>("trowargmax", didx, a, tmp);
}
template <typename Dval, typename Didx, typename A, typename Tmp, typename... Events, ptovm_kit::IfTile<Tmp> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWARGMAX(Dval &dval, Didx &didx, A &a, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<Dval, Didx, A, Tmp>("trowargmax");
  return ptovm_kit::issueWith<sync>("trowargmax", dval, didx, a, tmp);
}

/// didx[i, 0] = the first column that holds the minimum of row i; dval gets the value.
template <typename Didx, typename A, typename... Events, ptovm_kit::IfTile<A> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWARGMIN(Didx &didx, A &a, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<Didx, A>("trowargmin");
  return ptovm_kit::issueWith<sync>("trowargmin", didx, a);
}
template <typename Didx, typename A, typename Tmp, typename... Events, ptovm_kit::IfTile<Tmp> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWARGMIN(Didx &didx, A &a, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<Didx, A, Tmp>("trowargmin");
  return ptovm_kit::issueWith<sync>("trowargmin", didx, a, tmp);
}
template <typename Dval, typename Didx, typename A, typename Tmp, typename... Events, ptovm_kit::IfTile<Tmp> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWARGMIN(Dval &dval, Didx &didx, A &a, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<Dval, Didx, A, Tmp>("trowargmin");
  return ptovm_kit::issueWith<sync>("trowargmin", dval, didx, a, tmp);
}

/// d[0, j] = the product of column j of a.
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCOLPROD(D &d, A &a, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A>("tcolprod");
  return ptovm_kit::issueWith<sync>("tcolprod", d, a);
}

/// d[0, j] = the maximum of column j of a.
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCOLMAX(D &d, A &a, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A>("tcolmax");
  return ptovm_kit::issueWith<sync>("tcolmax", d, a);
}

/// d[0, j] = the minimum of column j of a.
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCOLMIN(D &d, A &a, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A>("tcolmin");
  return ptovm_kit::issueWith<sync>("tcolmin", d, a);
}

/// didx[0, j] = the first row that holds the maximum of column j; dval gets the value.
template <typename Didx, typename A, typename... Events, ptovm_kit::IfTile<A> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCOLARGMAX(Didx &didx, A &a, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<Didx, A>("tcolargmax");
  return ptovm_kit::issueWith<sync>("tcolargmax", didx, a);
}
template <typename Didx, typename A, typename Tmp, typename... Events, ptovm_kit::IfTile<Tmp> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCOLARGMAX(Didx &didx, A &a, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<Didx, A, Tmp>("tcolargmax");
  return ptovm_kit::issueWith<sync>("tcolargmax", didx, a, tmp);
}
template <typename Dval, typename Didx, typename A, typename Tmp, typename... Events, ptovm_kit::IfTile<Tmp> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCOLARGMAX(Dval &dval, Didx &didx, A &a, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<Dval, Didx, A, Tmp>("tcolargmax");
  return ptovm_kit::issueWith<sync>("tcolargmax", dval, didx, a, tmp);
}

/// didx[0, j] = the first row that holds the minimum of column j; dval gets the value.
template <typename Didx, typename A, typename... Events, ptovm_kit::IfTile<A> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCOLARGMIN(Didx &didx, A &a, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<Didx, A>("tcolargmin");
  return ptovm_kit::issueWith<sync>("tcolargmin", didx, a);
}
template <typename Didx, typename A, typename Tmp, typename... Events, ptovm_kit::IfTile<Tmp> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCOLARGMIN(Didx &didx, A &a, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<Didx, A, Tmp>("tcolargmin");
  return ptovm_kit::issueWith<sync>("tcolargmin", didx, a, tmp);
}
template <typename Dval, typename Didx, typename A, typename Tmp, typename... Events, ptovm_kit::IfTile<Tmp> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCOLARGMIN(Dval &dval, Didx &didx, A &a, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<Dval, Didx, A, Tmp>("tcolargmin");
  return ptovm_kit::issueWith<sync>("tcolargmin", dval, didx, a, tmp);
}

/// d[i, k] = a[i, 2k] + a[i, 2k + 1]. The right half of d is not written.
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TPAIRREDUCESUM(D &d, A &a, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A>("tpairreducesum");
  return ptovm_kit::issueWith<sync>("tpairreducesum", d, a);
}

/// d[i, j] = a[i, j] + b[i, 0]. If only b has the shape of d, a is broadcast.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWEXPANDADD(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("trowexpandadd");
  return ptovm_kit::issueWith<sync>("trowexpandadd", d, a, b);
}
template <typename D, typename A, typename B, typename Tmp, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWEXPANDADD(D &d, A &a, B &b, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B, Tmp>("trowexpandadd");
  return ptovm_kit::issueWith<sync>("trowexpandadd", d, a, b, tmp);
}

/// d[i, j] = a[i, j] - b[i, 0]. If only b has the shape of d, a is broadcast.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWEXPANDSUB(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("trowexpandsub");
  return ptovm_kit::issueWith<sync>("trowexpandsub", d, a, b);
}
template <typename D, typename A, typename B, typename Tmp, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWEXPANDSUB(D &d, A &a, B &b, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B, Tmp>("trowexpandsub");
  return ptovm_kit::issueWith<sync>("trowexpandsub", d, a, b, tmp);
}

/// d[i, j] = a[i, j] * b[i, 0]. If only b has the shape of d, a is broadcast.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWEXPANDMUL(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("trowexpandmul");
  return ptovm_kit::issueWith<sync>("trowexpandmul", d, a, b);
}
template <typename D, typename A, typename B, typename Tmp, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWEXPANDMUL(D &d, A &a, B &b, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B, Tmp>("trowexpandmul");
  return ptovm_kit::issueWith<sync>("trowexpandmul", d, a, b, tmp);
}

/// d[i, j] = a[i, j] / b[i, 0]. If only b has the shape of d, a is broadcast.
template <auto Algorithm = 0, typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWEXPANDDIV(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("trowexpanddiv");
  return ptovm_kit::issueWith<sync>("trowexpanddiv", d, a, b);
}
template <auto Algorithm = 0, typename D, typename A, typename B, typename Tmp, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWEXPANDDIV(D &d, A &a, B &b, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B, Tmp>("trowexpanddiv");
  return ptovm_kit::issueWith<sync>("trowexpanddiv", d, a, b, tmp);
}

/// d[i, j] = max(a[i, j], b[i, 0]). If only b has the shape of d, a is broadcast.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWEXPANDMAX(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("trowexpandmax");
  return ptovm_kit::issueWith<sync>("trowexpandmax", d, a, b);
}
template <typename D, typename A, typename B, typename Tmp, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWEXPANDMAX(D &d, A &a, B &b, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B, Tmp>("trowexpandmax");
  return ptovm_kit::issueWith<sync>("trowexpandmax", d, a, b, tmp);
}

/// d[i, j] = min(a[i, j], b[i, 0]). If only b has the shape of d, a is broadcast.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWEXPANDMIN(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("trowexpandmin");
  return ptovm_kit::issueWith<sync>("trowexpandmin", d, a, b);
}
template <typename D, typename A, typename B, typename Tmp, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWEXPANDMIN(D &d, A &a, B &b, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B, Tmp>("trowexpandmin");
  return ptovm_kit::issueWith<sync>("trowexpandmin", d, a, b, tmp);
}

/// d[i, j] = exp(a[i, j] - b[i, 0]). If only b has the shape of d, a is broadcast.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWEXPANDEXPDIF(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("trowexpandexpdif");
  return ptovm_kit::issueWith<sync>("trowexpandexpdif", d, a, b);
}
template <typename D, typename A, typename B, typename Tmp, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TROWEXPANDEXPDIF(D &d, A &a, B &b, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B, Tmp>("trowexpandexpdif");
  return ptovm_kit::issueWith<sync>("trowexpandexpdif", d, a, b, tmp);
}

/// d[i, j] = a[0, j].
template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCOLEXPAND(D &d, A &a, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A>("tcolexpand");
  return ptovm_kit::issueWith<sync>("tcolexpand", d, a);
}

/// d[i, j] = a[i, j] + b[0, j]. If only b has the shape of d, a is broadcast.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCOLEXPANDADD(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("tcolexpandadd");
  return ptovm_kit::issueWith<sync>("tcolexpandadd", d, a, b);
}

/// d[i, j] = a[i, j] - b[0, j]. If only b has the shape of d, a is broadcast.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCOLEXPANDSUB(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("tcolexpandsub");
  return ptovm_kit::issueWith<sync>("tcolexpandsub", d, a, b);
}

/// d[i, j] = a[i, j] * b[0, j]. If only b has the shape of d, a is broadcast.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCOLEXPANDMUL(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("tcolexpandmul");
  return ptovm_kit::issueWith<sync>("tcolexpandmul", d, a, b);
}

/// d[i, j] = a[i, j] / b[0, j]. If only b has the shape of d, a is broadcast.
template <auto Algorithm = 0, typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCOLEXPANDDIV(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("tcolexpanddiv");
  return ptovm_kit::issueWith<sync>("tcolexpanddiv", d, a, b);
}

/// d[i, j] = max(a[i, j], b[0, j]). If only b has the shape of d, a is broadcast.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCOLEXPANDMAX(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("tcolexpandmax");
  return ptovm_kit::issueWith<sync>("tcolexpandmax", d, a, b);
}

/// d[i, j] = min(a[i, j], b[0, j]). If only b has the shape of d, a is broadcast.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCOLEXPANDMIN(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("tcolexpandmin");
  return ptovm_kit::issueWith<sync>("tcolexpandmin", d, a, b);
}

/// d[i, j] = exp(a[i, j] - b[0, j]). If only b has the shape of d, a is broadcast.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCOLEXPANDEXPDIF(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("tcolexpandexpdif");
  return ptovm_kit::issueWith<sync>("tcolexpandexpdif", d, a, b);
}

/// d = a + b where both are valid; elsewhere, the one that is.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TPARTADD(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("tpartadd");
  return ptovm_kit::issueWith<sync>("tpartadd", d, a, b);
}

/// d = a * b where both are valid; elsewhere, the one that is.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TPARTMUL(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("tpartmul");
  return ptovm_kit::issueWith<sync>("tpartmul", d, a, b);
}

/// d = max(a, b) where both are valid; elsewhere, the one that is.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TPARTMAX(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("tpartmax");
  return ptovm_kit::issueWith<sync>("tpartmax", d, a, b);
}

/// d = min(a, b) where both are valid; elsewhere, the one that is.
template <typename D, typename A, typename B, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TPARTMIN(D &d, A &a, B &b, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B>("tpartmin");
  return ptovm_kit::issueWith<sync>("tpartmin", d, a, b);
}

/// tpartmax that also keeps the index of the winner. a wins a tie.
template <typename D, typename A, typename B, typename Didx, typename Aidx, typename Bidx, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TPARTARGMAX(D &d, A &a, B &b, Didx &didx, Aidx &aidx, Bidx &bidx, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B, Didx, Aidx, Bidx>("tpartargmax");
  return ptovm_kit::issueWith<sync>("tpartargmax", d, a, b, didx, aidx, bidx);
}

/// tpartmin that also keeps the index of the winner. a wins a tie.
template <typename D, typename A, typename B, typename Didx, typename Aidx, typename Bidx, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TPARTARGMIN(D &d, A &a, B &b, Didx &didx, Aidx &aidx, Bidx &bidx, Events &...events) {
  TSYNC(events...);
  constexpr auto sync = ptovm_kit::innerSyncOf<D, A, B, Didx, Aidx, Bidx>("tpartargmin");
  return ptovm_kit::issueWith<sync>("tpartargmin", d, a, b, didx, aidx, bidx);
}

} // namespace pto
