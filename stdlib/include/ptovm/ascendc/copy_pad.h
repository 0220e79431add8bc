// Copies of any number of bytes.
#pragma once

#include "../tile/raw_copy.h"
#include "copy.h"

namespace AscendC {

enum class PaddingMode : uint8_t { Normal, Compact };

struct DataCopyExtParams {
  DataCopyExtParams() = default;
  PTOVM_INLINE constexpr DataCopyExtParams(long count, long len, long srcStride, long dstStride,
                                           long rsv)
      : blockCount(count), blockLen(len), srcStride(srcStride), dstStride(dstStride), rsv(rsv) {}

  long blockCount = 1, blockLen = 0, srcStride = 0, dstStride = 0, rsv = 0;
};

template <typename T>
struct DataCopyPadExtParams {
  DataCopyPadExtParams() = default;
  PTOVM_INLINE constexpr DataCopyPadExtParams(bool isPad, long left, long right, T value)
      : isPad(isPad), leftPadding(left), rightPadding(right), paddingValue(value) {}

  bool isPad = false;
  long leftPadding = 0, rightPadding = 0;
  T paddingValue{};
};

/// Its value is the bits of an element.
using DataCopyPadParams = DataCopyPadExtParams<uint64_t>;

} // namespace AscendC

namespace ptovm_asc {

inline bool hasPadValue;

template <typename T>
PTOVM_INLINE uint64_t bitsIn(T value) {
  if constexpr (sizeof(T) == 8)
    return __builtin_bit_cast(uint64_t, value);
  else
    return __builtin_bit_cast(BitsOfSize<sizeof(T)>, value);
}

PTOVM_INLINE DataCopyExtParams fittedFields(const DataCopyExtParams &params) {
  const long count = PTOVM_FIELD("blockCount", params.blockCount, 16, true);
  // a5 steps backwards too.
  return {count, params.blockLen,
          onA5 ? params.srcStride : PTOVM_FIELD("srcStride", params.srcStride, 32, count > 1),
          onA5 ? params.dstStride : PTOVM_FIELD("dstStride", params.dstStride, 32, count > 1), 0};
}

PTOVM_INLINE DataCopyExtParams extended(const DataCopyParams &given) {
  const DataCopyParams params = fittedFields(given);
  return {params.blockCount, params.blockLen, params.srcStride, params.dstStride, 0};
}

template <typename T, Hardware Buffer>
struct PaddedLoad {
  Place to;
  GmEnd from;
  Bursts bursts;
  long before, after;

  PTOVM_INLINE void operator()(long toOffset, long fromOffset) const {
    using Bits = BitsOfSize<sizeof(T)>;
    transfer("load_bursts", to.from(toOffset).template row<Bits, Buffer>(written),
             from + fromOffset, bursts, option("pads", list(before, after)),
             option("pad", Bits(burstPadBits)));
  }
};

/// Padding without a value is left as the card leaves it: with bytes that mean nothing.
template <typename T, PaddingMode Mode, typename Value>
PTOVM_INLINE void loadWithPadding(const Place &to, GmEnd from, const DataCopyExtParams &given,
                                  const DataCopyPadExtParams<Value> &padding) {
  if (!isVectorWork(to) && !(onA5 && isCubeWork(to)))
    return;
  const DataCopyExtParams params = fittedFields(given);
  constexpr bool isCompact = Mode == PaddingMode::Compact;
  const long before = isCompact ? 0 : bytesOf<T>(padding.leftPadding);
  const long right = isCompact ? 0 : bytesOf<T>(padding.rightPadding);
  expect((before <= blockBytes) & (right <= blockBytes),
         "the padding is {} bytes on the left and {} on the right, but a card pads at most 32 on "
         "each side; fill the rest with Duplicate",
         before, right);
  if (padding.isPad) {
    burstPadBits = bitsIn(padding.paddingValue);
    hasPadValue = true;
  }
  const long used = before + params.blockLen * (isCompact ? params.blockCount : 1);
  const long all = (used + right + 31) & -32;
  const bool fills = (onA5 && padding.isPad) || (before + right != 0 && hasPadValue);
  const Bursts bursts{params.blockCount, params.blockLen,
                      isCompact ? params.blockLen : all + params.dstStride * blockBytes,
                      params.blockLen + params.srcStride};
  const long after = fills ? all - used : 0;
  if (isVectorWork(to))
    inCopyLoops<DataCopyMVType::OUT_TO_UB>(
        PaddedLoad<T, Hardware::UB>{to, from, bursts, before, after});
  else if constexpr (onA5)
    PaddedLoad<T, Hardware::L1>{to, from, bursts, before, after}(0, 0);
}

} // namespace ptovm_asc

namespace AscendC {

template <typename T, PaddingMode Mode = PaddingMode::Normal>
PTOVM_INLINE void DataCopyPad(const LocalTensor<T> &dst, const GlobalTensor<T> &src,
                              const DataCopyExtParams &params,
                              const DataCopyPadExtParams<T> &padParams) {
  ptovm_asc::loadWithPadding<T, Mode>(dst.place(), ptovm_asc::sourceIn(src), params, padParams);
}
template <typename T, PaddingMode Mode = PaddingMode::Normal>
PTOVM_INLINE void DataCopyPad(const LocalTensor<T> &dst, const GlobalTensor<T> &src,
                              const DataCopyParams &params, const DataCopyPadParams &padParams) {
  ptovm_asc::loadWithPadding<T, Mode>(dst.place(), ptovm_asc::sourceIn(src),
                                      ptovm_asc::extended(params), padParams);
}

template <typename T, PaddingMode Mode = PaddingMode::Normal>
PTOVM_INLINE void DataCopyPad(const GlobalTensor<T> &dst, const LocalTensor<T> &src,
                              const DataCopyExtParams &params) {
  using namespace ptovm_asc;
  if (!__ptovm_on_vector())
    return;
  const auto [count, length, fromGap, toGap, unused] = fittedFields(params);
  const long fromPitch =
      Mode == PaddingMode::Compact ? length : ((length + 31) & -32) + fromGap * blockBytes;
  inCopyLoops<DataCopyMVType::UB_TO_OUT>(
      StoreFromUb{targetIn(dst), src.place(), {count, length, length + toGap, fromPitch}});
}
template <typename T, PaddingMode Mode = PaddingMode::Normal>
PTOVM_INLINE void DataCopyPad(const GlobalTensor<T> &dst, const LocalTensor<T> &src,
                              const DataCopyParams &params) {
  DataCopyPad<T, Mode>(dst, src, ptovm_asc::extended(params));
}

template <typename T, TPosition = TPosition::MAX>
PTOVM_INLINE void SetPadValue(T paddingValue) {
  ptovm_asc::burstPadBits = ptovm_asc::bitsIn(paddingValue);
  ptovm_asc::hasPadValue = true;
}

} // namespace AscendC
