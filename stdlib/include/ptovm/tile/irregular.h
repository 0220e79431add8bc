// Gathers and scatters between tiles, sorts, and instructions that generate numbers.
#pragma once

#include "recast.h"

namespace pto {

/// How many records a merge took from each list.
struct MrgSortExecutedNumList {
  uint16_t mrgSortList0;
  uint16_t mrgSortList1;
  uint16_t mrgSortList2;
  uint16_t mrgSortList3;
};

/// A pattern picks one in this many elements.
template <MaskPattern Pattern>
PTOVM_INLINE constexpr int GetTimesByMask() {
  return Pattern == MaskPattern::P1111 ? 1 : Pattern <= MaskPattern::P1010 ? 2 : 4;
}

} // namespace pto

namespace ptovm_kit {

PTOVM_INLINE Operand patternOption(pto::MaskPattern pattern) {
  return word("pattern", "- p0101 p1010 p0001 p0010 p0100 p1000 p1111", pattern);
}

template <bool StopsEarly, typename Dst, typename Tmp, typename... Lists>
PTOVM_INLINE void mergeLists(Dst &dst, pto::MrgSortExecutedNumList &taken, Tmp &tmp,
                             Lists &...lists) {
  const Operand counts = __ptovm_out();
  issue("tmrgsort", dst, counts, scratch<true>(tmp), lists..., switchIf("exhausted", StopsEarly));
  if constexpr (StopsEarly) {
    const auto fields = valueOf<uint64_t>(counts);
    taken.mrgSortList0 = static_cast<uint16_t>(fields);
    taken.mrgSortList1 = static_cast<uint16_t>(fields >> 16);
    taken.mrgSortList2 = static_cast<uint16_t>(fields >> 32);
    taken.mrgSortList3 = static_cast<uint16_t>(fields >> 48);
  }
}

} // namespace ptovm_kit

namespace pto {

template <typename Dst, typename Src, typename Indices, typename Tmp, typename... Events,
          ptovm_kit::IfTile<Indices> = 0>
PTOVM_INLINE RecordEvent TGATHER(Dst &dst, Src &src, Indices &indices, Tmp &tmp,
                                 Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tgather", dst, src, indices, ptovm_kit::scratch(tmp));
  return {};
}

template <typename Dst, typename Src, MaskPattern Pattern = MaskPattern::P1111,
          auto Axis = GatherAxis::GATHER_ROW, typename... Events,
          ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TGATHER(Dst &dst, Src &src, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tgather", dst, src, ptovm_kit::patternOption(Pattern),
                   ptovm_kit::word("axis", "- col", Axis));
  return {};
}

template <typename Dst, typename Src, typename Thresholds, typename Counts, typename Tmp,
          CmpMode Comparison, typename... Events>
PTOVM_INLINE RecordEvent TGATHER(Dst &dst, Src &src, Thresholds &thresholds, Counts &counts,
                                 Tmp &tmp, int offset, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tgather", dst, src, thresholds, counts, ptovm_kit::scratch(tmp), offset,
                   ptovm_kit::word("cmp", "eq ne lt le gt ge", Comparison));
  return {};
}

template <typename Dst, typename Src, typename Offsets, typename... Events>
PTOVM_INLINE RecordEvent TGATHERB(Dst &dst, Src &src, Offsets &offsets, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tgatherb", dst, src, offsets);
  return {};
}

template <typename Dst, typename Src, typename Indices, typename... Events,
          ptovm_kit::IfTile<Indices> = 0>
PTOVM_INLINE RecordEvent TSCATTER(Dst &dst, Src &src, Indices &indices, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tscatter", dst, src, indices);
  return {};
}

template <MaskPattern Pattern = MaskPattern::P1111, auto Axis = ScatterAxis::SCATTER_ROW,
          typename Dst, typename Src, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TSCATTER(Dst &dst, Src &src, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tscatter", dst, src, ptovm_kit::patternOption(Pattern),
                   ptovm_kit::word("axis", "- col", Axis));
  return {};
}

template <typename Dst, typename Src, typename Indices>
PTOVM_INLINE RecordEvent TSORT32(Dst &dst, Src &src, Indices &indices) {
  ptovm_kit::issue("tsort32", dst, src, indices);
  return {};
}

template <typename Dst, typename Src, typename Indices, typename Tmp>
PTOVM_INLINE RecordEvent TSORT32(Dst &dst, Src &src, Indices &indices, Tmp &tmp) {
  ptovm_kit::issue("tsort32", dst, src, indices, ptovm_kit::scratch<true>(tmp));
  return {};
}

template <typename Dst, typename Src, typename... Events>
PTOVM_INLINE RecordEvent TMRGSORT(Dst &dst, Src &src, uint32_t blockLength, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tmrgsort", dst, src, blockLength);
  return {};
}

template <typename Dst, typename Tmp, typename A, typename B, bool Exhausted, typename... Events>
PTOVM_INLINE RecordEvent TMRGSORT(Dst &dst, MrgSortExecutedNumList &taken, Tmp &tmp, A &a, B &b,
                                  Events &...events) {
  TSYNC(events...);
  ptovm_kit::mergeLists<Exhausted>(dst, taken, tmp, a, b);
  return {};
}

template <typename Dst, typename Tmp, typename A, typename B, typename C, bool Exhausted,
          typename... Events>
PTOVM_INLINE RecordEvent TMRGSORT(Dst &dst, MrgSortExecutedNumList &taken, Tmp &tmp, A &a, B &b,
                                  C &c, Events &...events) {
  TSYNC(events...);
  ptovm_kit::mergeLists<Exhausted>(dst, taken, tmp, a, b, c);
  return {};
}

template <typename Dst, typename Tmp, typename A, typename B, typename C, typename D,
          bool Exhausted, typename... Events>
PTOVM_INLINE RecordEvent TMRGSORT(Dst &dst, MrgSortExecutedNumList &taken, Tmp &tmp, A &a, B &b,
                                  C &c, D &d, Events &...events) {
  TSYNC(events...);
  ptovm_kit::mergeLists<Exhausted>(dst, taken, tmp, a, b, c, d);
  return {};
}

template <typename... Lists>
PTOVM_INLINE constexpr uint32_t GETMRGSORTTMPSIZE() {
  return (Lists::Cols + ...);
}

template <typename Dst, typename T, int Descending, typename... Events>
PTOVM_INLINE RecordEvent TCI(Dst &dst, T start, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tci", dst, start, ptovm_kit::switchIf("descending", Descending != 0));
  return {};
}

template <typename Dst, typename Tmp, typename T, int Descending, typename... Events>
PTOVM_INLINE RecordEvent TCI(Dst &dst, T start, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tci", dst, start, ptovm_kit::scratch(tmp),
                   ptovm_kit::switchIf("descending", Descending != 0));
  return {};
}

template <typename Dst, int Upper, typename... Events>
PTOVM_INLINE RecordEvent TTRI(Dst &dst, int diagonal, Events &...events) {
  static_assert(Upper == 0 || Upper == 1, "0 is the lower triangle, and 1 the upper");
  TSYNC(events...);
  ptovm_kit::issue("ttri", dst, diagonal, ptovm_kit::word("side", "lower upper", Upper));
  return {};
}

template <HistByte Byte, typename Dst, typename Src, typename Filter, typename... Events>
PTOVM_INLINE RecordEvent THISTOGRAM(Dst &dst, Src &src, Filter &filter, Events &...events) {
  TSYNC(events...);
  if constexpr (static_cast<size_t>(Byte) + 1 == sizeof(typename Src::DType))
    ptovm_kit::issue("thistogram", dst, src);
  else
    ptovm_kit::issue("thistogram", dst, src, filter, ptovm_kit::option("byte", Byte));
  return {};
}

template <uint16_t Rounds = 10, typename Dst, typename... Events>
PTOVM_INLINE RecordEvent TRANDOM(Dst &dst, TRandomKey &key, TRandomCounter &counter,
                                 Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("trandom", dst, key[0], key[1], counter[0], counter[1], counter[2], counter[3],
                   ptovm_kit::option("rounds", Rounds));
  return {};
}

} // namespace pto
