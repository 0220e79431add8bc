// Copies in blocks of 32 bytes.
#pragma once

#include "global_tensor.h"
#include "local_tensor.h"

namespace AscendC {

struct DataCopyParams {
  DataCopyParams() = default;
  PTOVM_INLINE constexpr DataCopyParams(long count, long len, long srcGap, long dstGap)
      : blockCount(count), blockLen(len), srcGap(srcGap), dstGap(dstGap) {}

  long blockCount = 1;
  long blockLen = 0;
  union {
    long srcGap = 0;
    long srcStride;
  };
  union {
    long dstGap = 0;
    long dstStride;
  };
};

enum class DataCopyMVType : uint8_t { UB_TO_OUT, OUT_TO_UB };

struct LoopModeParams {
  LoopModeParams() = default;
  PTOVM_INLINE constexpr LoopModeParams(long size1, long size2, long src1, long dst1, long src2,
                                        long dst2)
      : loop1Size(size1), loop2Size(size2), loop1SrcStride(src1), loop1DstStride(dst1),
        loop2SrcStride(src2), loop2DstStride(dst2) {}

  long loop1Size = 0, loop2Size = 0, loop1SrcStride = 0, loop1DstStride = 0, loop2SrcStride = 0,
       loop2DstStride = 0;
};

} // namespace AscendC

namespace ptovm_asc {

/// Runs of bytes, as the instructions take them.
struct Bursts {
  long count, length, toPitch, fromPitch;
};

PTOVM_INLINE DataCopyParams fittedFields(const DataCopyParams &params) {
  const long count = PTOVM_FIELD("blockCount", params.blockCount, 16, true);
  return {count, PTOVM_FIELD("blockLen", params.blockLen, 16, true),
          PTOVM_FIELD("srcStride", params.srcStride, 16, count > 1),
          PTOVM_FIELD("dstStride", params.dstStride, 16, count > 1)};
}

/// The length and the gap of the destination count in `unit`.
PTOVM_INLINE Bursts burstsOf(const DataCopyParams &given, long unit = blockBytes) {
  const DataCopyParams params = fittedFields(given);
  const long length = params.blockLen * unit;
  return {params.blockCount, length, length + params.dstGap * unit,
          length + params.srcGap * blockBytes};
}

template <typename T>
PTOVM_INLINE Bursts burstsOf(long count, long unit = blockBytes) {
  const long bytes = bytesOf<T>(count), copied = bytes & -unit;
  insist(static_cast<uint64_t>(count) <= INT32_MAX,
         "the count of this DataCopy is {}; look for a subtraction that goes below 0", count);
  expect(copied == bytes,
         "DataCopy of {} elements is {} bytes, which is no multiple of {}, so a card copies only "
         "{}; round the count up or, to or from GM, use DataCopyPad",
         count, bytes, unit, copied);
  return {1, copied, 0, 0};
}

template <typename To, typename From, typename... Options>
PTOVM_INLINE void transfer(const char *mnemonic, To to, From from, const Bursts &bursts,
                           Options... options) {
  issueCopy(mnemonic, to, from, bursts.count, bursts.length, bursts.toPitch, bursts.fromPitch,
            options...);
}

template <Hardware Buffer>
PTOVM_INLINE Operand bytesIn(const Place &place, pipe_t reader) {
  return place.row<uint8_t, Buffer>(reader);
}

/// Each kind of core skips the copies of the other.
PTOVM_INLINE bool isVectorWork(const Place &place) {
  return __ptovm_on_vector() && (place.liesIn(Hardware::UB) || place.liesIn(Hardware::MAX));
}
PTOVM_INLINE bool isCubeWork(const Place &place) {
  return __ptovm_on_cube() && !place.liesIn(Hardware::UB);
}

inline LoopModeParams copyLoops[2] = {{1, 1, 0, 0, 0, 0}, {1, 1, 0, 0, 0, 0}};

/// Calls `copy` with the offsets of each round of a5's loops.
template <DataCopyMVType Way, typename Copy>
PTOVM_INLINE void inCopyLoops(Copy copy) {
  if constexpr (onA5) {
    const LoopModeParams &loops = copyLoops[static_cast<int>(Way)];
    for (long outer = 0; outer < loops.loop2Size; ++outer)
      for (long inner = 0; inner < loops.loop1Size; ++inner)
        copy(outer * loops.loop2DstStride + inner * loops.loop1DstStride,
             outer * loops.loop2SrcStride + inner * loops.loop1SrcStride);
  } else {
    copy(0, 0);
  }
}

struct LoadIntoUb {
  Place to;
  GmEnd from;
  Bursts bursts;

  PTOVM_INLINE void operator()(long toOffset, long fromOffset) const {
    transfer("load_bursts", bytesIn<Hardware::UB>(to.from(toOffset), written), from + fromOffset,
             bursts);
  }
};

struct StoreFromUb {
  GmEnd to;
  Place from;
  Bursts bursts;

  PTOVM_INLINE void operator()(long toOffset, long fromOffset) const {
    transfer("store_bursts", to + toOffset, bytesIn<Hardware::UB>(from.from(fromOffset), PIPE_MTE3),
             bursts);
  }
};

/// `lengths` makes the bursts, and is called only by a core that copies.
template <typename Lengths>
PTOVM_INLINE void copyIn(const Place &to, GmEnd from, Lengths lengths) {
  if (isVectorWork(to))
    inCopyLoops<DataCopyMVType::OUT_TO_UB>(LoadIntoUb{to, from, lengths(blockBytes)});
  else if (isCubeWork(to))
    transfer("load_bursts", bytesIn<Hardware::L1>(to, written), from, lengths(blockBytes));
}

template <typename Lengths>
PTOVM_INLINE void copyOut(GmEnd to, const Place &from, Lengths lengths) {
  if (isVectorWork(from))
    inCopyLoops<DataCopyMVType::UB_TO_OUT>(StoreFromUb{to, from, lengths(blockBytes)});
  else if (isCubeWork(from) && onA5)
    insist(false, "a5 has no DataCopy from L1 to GM");
  else if (isCubeWork(from))
    transfer("store_bursts", to, bytesIn<Hardware::L1>(from, PIPE_MTE3), lengths(blockBytes));
}

PTOVM_INLINE void requireRouteToL1() {
  insist(onA5, "on a2a3 a copy from UB to L1 goes through the high-level Matmul class, which ptovm "
               "does not run; copy to GM, and from there to L1");
}

template <typename Lengths>
PTOVM_INLINE void copyFromUb(const Place &to, const Place &from, Lengths lengths) {
  if (!to.liesIn(Hardware::L1))
    return transfer("move_bursts", bytesIn<Hardware::UB>(to, written),
                    bytesIn<Hardware::UB>(from, PIPE_V), lengths(blockBytes));
  requireRouteToL1();
  if constexpr (onA5)
    transfer("move_bursts", bytesIn<Hardware::L1>(to, written),
             bytesIn<Hardware::UB>(from, PIPE_MTE3), lengths(blockBytes));
}

template <typename Lengths>
PTOVM_INLINE void copyL1ToUb(const Place &to, const Place &from, Lengths lengths, long sub) {
  transfer("move_bursts", bytesIn<Hardware::UB>(to, written),
           bytesIn<Hardware::L1>(from, PIPE_MTE1), lengths(blockBytes), option("sub", sub));
}

inline constexpr long biasUnit = onA5 ? 32 : 64, tableUnit = 128;

template <typename Lengths>
PTOVM_INLINE void copyFromL1(const Place &to, const Place &from, Lengths lengths) {
  insist(!to.liesIn(Hardware::UB), "DataCopy does not copy from L1 to UB, so a card would write "
                                   "nothing; use DataCopyL1ToUB on a5, or go through GM");
  if (to.liesIn(Hardware::FIXBUF))
    transfer("move_bursts", bytesIn<Hardware::FIXBUF>(to, written),
             bytesIn<Hardware::L1>(from, PIPE_FIX), lengths(tableUnit));
  else
    transfer("move_bursts", bytesIn<Hardware::BIAS>(to, written),
             bytesIn<Hardware::L1>(from, PIPE_MTE1), lengths(biasUnit));
}

template <typename Lengths>
PTOVM_INLINE void copyWithin(const Place &to, const Place &from, Lengths lengths) {
  if (isVectorWork(from))
    copyFromUb(to, from, lengths);
  else if (isCubeWork(from))
    copyFromL1(to, from, lengths);
}

template <typename T>
struct ByCount {
  long count;
  PTOVM_INLINE Bursts operator()(long unit) const { return burstsOf<T>(count, unit); }
};

struct ByParams {
  DataCopyParams params;
  PTOVM_INLINE Bursts operator()(long unit) const { return burstsOf(params, unit); }
};

} // namespace ptovm_asc

namespace AscendC {

template <typename T>
PTOVM_INLINE void DataCopy(const LocalTensor<T> &dst, const GlobalTensor<T> &src, long count) {
  ptovm_asc::copyIn(dst.place(), ptovm_asc::sourceIn(src), ptovm_asc::ByCount<T>{count});
}
template <typename T>
PTOVM_INLINE void DataCopy(const LocalTensor<T> &dst, const GlobalTensor<T> &src,
                           const DataCopyParams &params) {
  ptovm_asc::copyIn(dst.place(), ptovm_asc::sourceIn(src), ptovm_asc::ByParams{params});
}

template <typename T>
PTOVM_INLINE void DataCopy(const GlobalTensor<T> &dst, const LocalTensor<T> &src, long count) {
  ptovm_asc::copyOut(ptovm_asc::targetIn(dst), src.place(), ptovm_asc::ByCount<T>{count});
}
template <typename T>
PTOVM_INLINE void DataCopy(const GlobalTensor<T> &dst, const LocalTensor<T> &src,
                           const DataCopyParams &params) {
  ptovm_asc::copyOut(ptovm_asc::targetIn(dst), src.place(), ptovm_asc::ByParams{params});
}

template <typename T>
PTOVM_INLINE void DataCopy(const LocalTensor<T> &dst, const LocalTensor<T> &src, long count) {
  ptovm_asc::copyWithin(dst.place(), src.place(), ptovm_asc::ByCount<T>{count});
}
template <typename T, typename U>
PTOVM_INLINE void DataCopy(const LocalTensor<T> &dst, const LocalTensor<U> &src,
                           const DataCopyParams &params) {
  using namespace ptovm_asc;
  if constexpr (isOneOf<T, U>) {
    copyWithin(dst.place(), src.place(), ByParams{params});
  } else if (__ptovm_on_cube()) {
    static_assert(isOneOf<T, float> && isOneOf<U, half, bfloat16_t>,
                  "DataCopy converts only a bias of 16 bits to float");
    const Bursts bursts = burstsOf(params, biasUnit);
    issue("move_strided", dst.place().template row<T, Hardware::BIAS>(written),
          src.place().template row<U, Hardware::L1>(PIPE_MTE1),
          list(bursts.count, countOf<U>(bursts.length)),
          list(countOf<T>(bursts.toPitch + bursts.length), 1),
          list(countOf<U>(bursts.fromPitch), 1));
  }
}

template <typename T, uint8_t SubBlockId = 0>
PTOVM_INLINE void DataCopyL1ToUB(const LocalTensor<T> &dst, const LocalTensor<T> &src, long count) {
  PTOVM_NEEDS_A5("DataCopyL1ToUB");
  if (__ptovm_on_cube())
    ptovm_asc::copyL1ToUb(dst.place(), src.place(), ptovm_asc::ByCount<T>{count}, SubBlockId);
}
template <typename T, uint8_t SubBlockId = 0>
PTOVM_INLINE void DataCopyL1ToUB(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                 const DataCopyParams &params) {
  PTOVM_NEEDS_A5("DataCopyL1ToUB");
  if (__ptovm_on_cube())
    ptovm_asc::copyL1ToUb(dst.place(), src.place(), ptovm_asc::ByParams{params}, SubBlockId);
}

PTOVM_INLINE void SetLoopModePara(const LoopModeParams &loopParams, DataCopyMVType type) {
  PTOVM_NEEDS_A5("SetLoopModePara");
  ptovm_asc::copyLoops[static_cast<int>(type)] = loopParams;
}

PTOVM_INLINE void ResetLoopModePara(DataCopyMVType type) {
  PTOVM_NEEDS_A5("ResetLoopModePara");
  SetLoopModePara({1, 1, 0, 0, 0, 0}, type);
}

template <typename T>
PTOVM_INLINE void SetAtomicType() {
  ptovm_asc::issue("set_atomic_type", ptovm_asc::typeOption<T>());
}
template <typename T>
PTOVM_INLINE void SetAtomicAdd() {
  set_atomic_add();
  SetAtomicType<T>();
}
template <typename T>
PTOVM_INLINE void SetAtomicMax() {
  set_atomic_max();
  SetAtomicType<T>();
}
template <typename T>
PTOVM_INLINE void SetAtomicMin() {
  set_atomic_min();
  SetAtomicType<T>();
}
PTOVM_INLINE void SetAtomicNone() { set_atomic_none(); }
PTOVM_INLINE void DisableDmaAtomic() { set_atomic_none(); }

} // namespace AscendC
