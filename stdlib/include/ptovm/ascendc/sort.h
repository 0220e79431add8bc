// Sorting. A record of 8 bytes holds a value and its index.
#pragma once

#include "rearrange.h"

namespace AscendC {

inline constexpr int32_t MRG_SORT_ELEMENT_LEN = 4;

struct MrgSort4Info {
  MrgSort4Info() = default;
  PTOVM_INLINE MrgSort4Info(const uint16_t *lengths, bool stopsEarly, long validBit, long repeats)
      : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
        ifExhaustedSuspension(stopsEarly), validBit(validBit), repeatTimes(repeats) {}

  uint16_t elementLengths[MRG_SORT_ELEMENT_LEN] = {};
  bool ifExhaustedSuspension = false;
  long validBit = 0, repeatTimes = 1;
};

template <typename T>
struct MrgSortSrcList {
  MrgSortSrcList() = default;
  PTOVM_INLINE MrgSortSrcList(const LocalTensor<T> &first, const LocalTensor<T> &second,
                              const LocalTensor<T> &third, const LocalTensor<T> &fourth)
      : src1(first[0]), src2(second[0]), src3(third[0]), src4(fourth[0]) {}

  LocalTensor<T> src1, src2, src3, src4;
};

template <typename T>
PTOVM_INLINE constexpr uint32_t GetSortLen(uint32_t elemCount) {
  return elemCount * (8 / sizeof(T));
}
template <typename T>
PTOVM_INLINE constexpr uint32_t GetSortOffset(uint32_t elemOffset) {
  return GetSortLen<T>(elemOffset);
}

} // namespace AscendC

namespace ptovm_asc {

/// A list that is not in use may lack its tensor.
template <typename T>
PTOVM_INLINE InUb<T> listOrFirst(const LocalTensor<T> &tensor, bool isUsed,
                                 const LocalTensor<T> &first) {
  const Place own = tensor.place(), other = first.place();
  return {{isUsed ? own.address : other.address, isUsed ? own.bytes : 0, other.position,
           isUsed ? own.buffer : other.buffer, own.origin, isUsed ? own.hardware : other.hardware},
          PIPE_V};
}

} // namespace ptovm_asc

namespace AscendC {

template <typename T>
PTOVM_INLINE void Sort32(const LocalTensor<T> &dst, const LocalTensor<T> &values,
                         const LocalTensor<uint32_t> &indices, long repeatTime) {
  using namespace ptovm_asc;
  onVector("vsort", out(dst), in(values), in(indices),
           option("repeats", fittedRepeats(repeatTime)));
}

template <typename T>
PTOVM_INLINE void MrgSort(const LocalTensor<T> &dst, const MrgSortSrcList<T> &src,
                          const MrgSort4Info &params) {
  using namespace ptovm_asc;
  if (!__ptovm_on_vector())
    return;
  insist((params.validBit == 3) | (params.validBit == 7) | (params.validBit == 15),
         "validBit is 3, 7 or 15, not {}", params.validBit);
  const bool hasThird = params.validBit & 4, hasFourth = params.validBit & 8;
  const uint16_t *lengths = params.elementLengths;
  issue("vmerge", out(dst), in(src.src1), in(src.src2), listOrFirst(src.src3, hasThird, src.src1),
        listOrFirst(src.src4, hasFourth, src.src1),
        list(lengths[0], lengths[1], lengths[2] * hasThird, lengths[3] * hasFourth),
        switchIf("exhausted", params.ifExhaustedSuspension),
        option("repeats", fittedRepeats(params.repeatTimes)));
}

PTOVM_INLINE void GetMrgSortResult(uint16_t &taken1, uint16_t &taken2, uint16_t &taken3,
                                   uint16_t &taken4) {
  const uint64_t bits = ptovm_asc::vectorResult("vresult.merged");
  taken1 = bits;
  taken2 = bits >> 16;
  taken3 = bits >> 32;
  taken4 = bits >> 48;
}

template <typename T, bool IsExhaustedSuspension = false>
PTOVM_INLINE void MrgSort(const LocalTensor<T> &dst, const MrgSortSrcList<T> &src,
                          const uint16_t *elementCountList, uint32_t *sortedNum, uint16_t validBit,
                          long repeatTime) {
  MrgSort(dst, src, MrgSort4Info(elementCountList, IsExhaustedSuspension, validBit, repeatTime));
  if constexpr (IsExhaustedSuspension) {
    const uint64_t bits = ptovm_asc::vectorResult("vresult.merged");
    for (int list = 0; list < MRG_SORT_ELEMENT_LEN; ++list)
      sortedNum[list] = static_cast<uint16_t>(bits >> 16 * list);
  }
}

/// The values need no preparation on these products.
template <typename T>
PTOVM_INLINE void Concat(LocalTensor<T> &concat, const LocalTensor<T> &src,
                         const LocalTensor<T> &tmp, long repeatTime) {
  concat = src;
}

template <typename T, bool IsFullSort>
PTOVM_INLINE void Sort(const LocalTensor<T> &dst, const LocalTensor<T> &concat,
                       const LocalTensor<uint32_t> &indices, const LocalTensor<T> &tmp,
                       long repeatTime) {
  using namespace ptovm_asc;
  Sort32(dst, concat, indices, repeatTime);
  const long total = 32 * repeatTime;
  for (long run = 32; IsFullSort && __ptovm_on_vector() && run < total; run *= 4) {
    for (long start = 0; start < total; start += 4 * run) {
      const auto first = [&](long way) __attribute__((always_inline, nodebug)) {
        return ::min(start + way * run, total);
      };
      issue(
          "vmerge", out(tmp[GetSortLen<T>(start)]), in(dst[GetSortLen<T>(first(0))]),
          in(dst[GetSortLen<T>(first(1))]), in(dst[GetSortLen<T>(first(2))]),
          in(dst[GetSortLen<T>(first(3))]),
          list(first(1) - first(0), first(2) - first(1), first(3) - first(2), first(4) - first(3)));
    }
    moveEvery(dst, 1, 0, tmp, 1, 0, GetSortLen<T>(total));
  }
}

template <typename T>
PTOVM_INLINE void Extract(const LocalTensor<T> &dstValue, const LocalTensor<uint32_t> &dstIndex,
                          const LocalTensor<T> &sorted, long repeatTime) {
  ptovm_asc::moveEvery(dstValue, 1, 0, sorted, GetSortLen<T>(1), 0, 32 * repeatTime);
  ptovm_asc::moveEvery(dstIndex, 1, 0, sorted.template ReinterpretCast<uint32_t>(), 2, 1,
                       32 * repeatTime);
}

} // namespace AscendC
