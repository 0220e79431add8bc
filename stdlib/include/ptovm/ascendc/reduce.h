// Sums, maxima and minima.
#pragma once

#include "lanes.h"

namespace AscendC {

enum class ReduceType : uint8_t { SUM, MAX, MIN };
enum class ReduceOrder : uint8_t {
  ORDER_VALUE_INDEX,
  ORDER_INDEX_VALUE,
  ORDER_ONLY_VALUE,
  ORDER_ONLY_INDEX
};

} // namespace AscendC

namespace ptovm_asc {

enum class Group : uint8_t { Pair, Block, Repeat, All };

template <Group Per, ReduceType Kind, typename Lanes, typename T, typename U, typename... Work>
PTOVM_INLINE void reduceLanes(const Lanes &lanes, const LocalTensor<T> &dst,
                              const LocalTensor<U> &src, ReduceOrder order, const Work &...work) {
  lanes.template run<U>("vreduce", word("op", "sum max min", Kind), out(dst), in(src), out(work)...,
                        word("per", "pair block repeat all", Per),
                        word("yield", "value_index index_value value index",
                             Kind == ReduceType::SUM ? ReduceOrder::ORDER_ONLY_VALUE : order));
}

template <Group Per, ReduceType Kind, bool SetsMask, typename T, typename U>
PTOVM_INLINE void reduceGroups(const LocalTensor<T> &dst, const LocalTensor<U> &src, Mask mask,
                               long repeats, long dstRepeat, long srcBlock, long srcRepeat,
                               ReduceOrder order = ReduceOrder::ORDER_ONLY_VALUE) {
  const Strides strides{1, PTOVM_FIELD("dstRepStride", dstRepeat, 16, repeats > 1),
                        PTOVM_FIELD("srcBlkStride", srcBlock, 16, true),
                        PTOVM_FIELD("srcRepStride", srcRepeat, 16, repeats > 1)};
  reduceLanes<Per, Kind>(Repeated<SetsMask, Strides>{mask, repeats, strides}, dst, src, order);
}

/// a2a3's library finishes most of these in scalar code, and so orders more than the vector pipe.
template <ReduceType Kind, bool UsesWork = !onA5, typename Lanes, typename T>
PTOVM_INLINE void reduceAll(const Lanes &lanes, const LocalTensor<T> &dst,
                            const LocalTensor<T> &src, const LocalTensor<T> &work, bool withIndex,
                            bool endsOnScalar = true) {
  const auto order = withIndex ? ReduceOrder::ORDER_VALUE_INDEX : ReduceOrder::ORDER_ONLY_VALUE;
  if constexpr (UsesWork)
    reduceLanes<Group::All, Kind>(lanes, dst, src, order, work);
  else
    reduceLanes<Group::All, Kind>(lanes, dst, src, order);
  if (onA5 || !__ptovm_on_vector() || !endsOnScalar)
    return;
  handOver<HardEvent::V_S>();
  handOver<HardEvent::S_V>();
  handOver<HardEvent::S_MTE3>();
}

PTOVM_INLINE Repeated<true, Strides, false> allRepeats(Mask mask, long repeats, long srcRepeat) {
  return {mask, repeats, {1, 1, 1, srcRepeat}};
}

} // namespace ptovm_asc

namespace AscendC {

template <ReduceType Kind, typename T, typename U, bool IsSetMask = true>
PTOVM_INLINE void ReducePairElem(const LocalTensor<T> &dst, const LocalTensor<U> &src,
                                 ptovm_asc::Mask mask, long repeatTime, long dstRepStride,
                                 long srcBlkStride, long srcRepStride) {
  ptovm_asc::reduceGroups<ptovm_asc::Group::Pair, Kind, IsSetMask>(
      dst, src, mask, repeatTime, dstRepStride, srcBlkStride, srcRepStride);
}

template <ReduceType Kind, typename T, typename U, bool IsSetMask = true>
PTOVM_INLINE void ReduceDataBlock(const LocalTensor<T> &dst, const LocalTensor<U> &src,
                                  ptovm_asc::Mask mask, long repeatTime, long dstRepStride,
                                  long srcBlkStride, long srcRepStride) {
  ptovm_asc::reduceGroups<ptovm_asc::Group::Block, Kind, IsSetMask>(
      dst, src, mask, repeatTime, dstRepStride, srcBlkStride, srcRepStride);
}

template <ReduceType Kind, typename T, typename U, bool IsSetMask = true>
PTOVM_INLINE void ReduceRepeat(const LocalTensor<T> &dst, const LocalTensor<U> &src,
                               ptovm_asc::Mask mask, long repeatTime, long dstRepStride,
                               long srcBlkStride, long srcRepStride,
                               ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {
  ptovm_asc::reduceGroups<ptovm_asc::Group::Repeat, Kind, IsSetMask>(
      dst, src, mask, repeatTime, dstRepStride, srcBlkStride, srcRepStride, order);
}

// These names take the repeats before the mask.
#define PTOVM_GROUP_REDUCTION(Name, Call, Kind)                                                    \
  template <typename T, bool IsSetMask = true>                                                     \
  PTOVM_INLINE void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, long repeatTime,    \
                         ptovm_asc::Mask mask, long dstRepStride, long srcBlkStride,               \
                         long srcRepStride) {                                                      \
    Call<ReduceType::Kind, T, T, IsSetMask>(dst, src, mask, repeatTime, dstRepStride,              \
                                            srcBlkStride, srcRepStride);                           \
  }
PTOVM_GROUP_REDUCTION(PairReduceSum, ReducePairElem, SUM)
PTOVM_GROUP_REDUCTION(BlockReduceSum, ReduceDataBlock, SUM)
PTOVM_GROUP_REDUCTION(BlockReduceMax, ReduceDataBlock, MAX)
PTOVM_GROUP_REDUCTION(BlockReduceMin, ReduceDataBlock, MIN)
#undef PTOVM_GROUP_REDUCTION

template <typename T, bool IsSetMask = true>
PTOVM_INLINE void RepeatReduceSum(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                  long repeatTime, ptovm_asc::Mask mask, long dstBlkStride,
                                  long srcBlkStride, long dstRepStride, long srcRepStride) {
  ReduceRepeat<ReduceType::SUM, T, T, IsSetMask>(dst, src, mask, repeatTime, dstRepStride,
                                                 srcBlkStride, srcRepStride);
}

#define PTOVM_WHOLE_REDUCTION(Name, Kind)                                                          \
  template <typename T, bool IsSetMask = true>                                                     \
  PTOVM_INLINE void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src,                     \
                         ptovm_asc::Mask mask, long repeatTime, long dstRepStride,                 \
                         long srcBlkStride, long srcRepStride,                                     \
                         ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {                     \
    ReduceRepeat<ReduceType::Kind, T, T, IsSetMask>(dst, src, mask, repeatTime, dstRepStride,      \
                                                    srcBlkStride, srcRepStride, order);            \
  }
PTOVM_WHOLE_REDUCTION(WholeReduceSum, SUM)
PTOVM_WHOLE_REDUCTION(WholeReduceMax, MAX)
PTOVM_WHOLE_REDUCTION(WholeReduceMin, MIN)
#undef PTOVM_WHOLE_REDUCTION

template <typename T, bool IsSetMask = true>
PTOVM_INLINE void ReduceSum(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                            const LocalTensor<T> &work, int32_t count) {
  using namespace ptovm_asc;
  // This form sums in a register, so `work` keeps its contents.
  reduceAll<ReduceType::SUM, false>(Counted<IsSetMask>{count}, dst, src, work, false);
}
template <typename T>
PTOVM_INLINE void ReduceSum(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                            const LocalTensor<T> &work, ptovm_asc::Mask mask, long repeatTime,
                            long srcRepStride) {
  using namespace ptovm_asc;
  reduceAll<ReduceType::SUM>(allRepeats(mask, repeatTime, srcRepStride), dst, src, work, false,
                             repeatTime <= lanesOf<T>);
}

#define PTOVM_EXTREME(Name, Kind)                                                                  \
  template <typename T>                                                                            \
  PTOVM_INLINE void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src,                     \
                         const LocalTensor<T> &work, int32_t count, bool calIndex = false) {       \
    ptovm_asc::reduceAll<ReduceType::Kind>(ptovm_asc::Counted<>{count}, dst, src, work, calIndex); \
  }                                                                                                \
  template <typename T>                                                                            \
  PTOVM_INLINE void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src,                     \
                         const LocalTensor<T> &work, ptovm_asc::Mask mask, long repeatTime,        \
                         long srcRepStride, bool calIndex = false) {                               \
    ptovm_asc::reduceAll<ReduceType::Kind>(ptovm_asc::allRepeats(mask, repeatTime, srcRepStride),  \
                                           dst, src, work, calIndex);                              \
  }
PTOVM_EXTREME(ReduceMax, MAX)
PTOVM_EXTREME(ReduceMin, MIN)
#undef PTOVM_EXTREME

template <typename T>
PTOVM_INLINE T GetReduceRepeatSumSpr() {
  return ptovm_asc::fromLowBits<T>(ptovm_asc::vectorResult("vresult.sum"));
}
template <typename T>
PTOVM_INLINE T GetAccVal() {
  return GetReduceRepeatSumSpr<T>();
}
/// Without a type, these give the register's bits.
PTOVM_INLINE int64_t GetReduceRepeatSumSpr() { return ptovm_asc::vectorResult("vresult.sum"); }
PTOVM_INLINE int64_t GetAccVal() { return GetReduceRepeatSumSpr(); }

/// The index comes as the bits of a `T`.
template <typename T>
PTOVM_INLINE void GetReduceRepeatMaxMinSpr(T &value, T &index) {
  const uint64_t bits = ptovm_asc::vectorResult("vresult.extreme");
  value = ptovm_asc::fromLowBits<T>(bits);
  index = ptovm_asc::fromLowBits<T>(bits >> 32);
}
template <typename T>
PTOVM_INLINE void GetReduceMaxMinCount(T &value, T &index) {
  GetReduceRepeatMaxMinSpr(value, index);
}

} // namespace AscendC
