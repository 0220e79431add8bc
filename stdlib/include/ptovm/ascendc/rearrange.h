// Gathers, broadcasts and transpositions in UB.
#pragma once

#include "lanes.h"

#include <utility>

namespace AscendC {

struct CopyRepeatParams {
  CopyRepeatParams() = default;
  PTOVM_INLINE constexpr CopyRepeatParams(long dstBlock, long srcBlock, long dstRepeat,
                                          long srcRepeat)
      : dstStride(dstBlock), srcStride(srcBlock), dstRepeatSize(dstRepeat),
        srcRepeatSize(srcRepeat) {}

  long dstStride = 0, srcStride = 0, dstRepeatSize = 8, srcRepeatSize = 8;
};

struct BrcbRepeatParams {
  BrcbRepeatParams() = default;
  PTOVM_INLINE constexpr BrcbRepeatParams(long dstBlk, long dstRep)
      : dstBlkStride(dstBlk), dstRepStride(dstRep) {}

  long dstBlkStride = 1, dstRepStride = 8;
};
using GatherRepeatParams = BrcbRepeatParams;

enum class GatherMaskMode : uint8_t { VERSION_V1, VERSION_V2 };

struct GatherMaskParams {
  GatherMaskParams() = default;
  PTOVM_INLINE constexpr GatherMaskParams(long src0Block, long repeats, long src0Repeat,
                                          long src1Repeat)
      : src0BlockStride(src0Block), repeatTimes(repeats), src0RepeatStride(src0Repeat),
        src1RepeatStride(src1Repeat) {}

  long src0BlockStride = 1, repeatTimes = 0, src0RepeatStride = 8, src1RepeatStride = 8;
};

inline constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = 16;

struct TransDataTo5HDParams {
  TransDataTo5HDParams() = default;
  PTOVM_INLINE constexpr TransDataTo5HDParams(bool dstHigh, bool srcHigh, long repeats, long dstRep,
                                              long srcRep)
      : dstHighHalf(dstHigh), srcHighHalf(srcHigh), repeatTimes(repeats), dstRepStride(dstRep),
        srcRepStride(srcRep) {}

  bool dstHighHalf = false, srcHighHalf = false;
  long repeatTimes = 1, dstRepStride = 0, srcRepStride = 0;
};

enum class TransposeType : uint8_t {
  TRANSPOSE_ND2ND_B16 = 10,
  TRANSPOSE_NCHW2NHWC,
  TRANSPOSE_NHWC2NCHW
};

struct TransposeParamsExt {
  TransposeParamsExt() = default;
  PTOVM_INLINE constexpr TransposeParamsExt(long n, long c, long h, long w, TransposeType type)
      : nSize(n), cSize(c), hSize(h), wSize(w), transposeType(type) {}

  long nSize = 0, cSize = 0, hSize = 0, wSize = 0;
  TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
};

} // namespace AscendC

namespace ptovm_asc {

template <typename T, typename Pattern>
PTOVM_INLINE uint64_t compress(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                               const Pattern &pattern, bool counts, long mask,
                               const GatherMaskParams &params) {
  if (!__ptovm_on_vector())
    return 0;
  const bool repeats = params.repeatTimes > 1;
  issue("vcompress", out(dst), in(src), pattern, option("count", counts ? mask : lanesOf<T>),
        option("repeats", PTOVM_FIELD("repeatTimes", params.repeatTimes, 16, true)),
        Strides{1, 8, PTOVM_FIELD("src0BlockStride", params.src0BlockStride, 8, true),
                PTOVM_FIELD("src0RepeatStride", params.src0RepeatStride, 16, repeats), 1,
                PTOVM_FIELD("src1RepeatStride", params.src1RepeatStride, 8, repeats)});
  SetMaskNorm();
  if constexpr (!onA5)
    set_vector_mask(0, mask);
  return vectorResult("vresult.kept");
}

/// The starts of blocks that lie `step` bytes apart.
template <long... Index>
PTOVM_INLINE Operand evenBlocks(long step, std::integer_sequence<long, Index...>) {
  return list(Index * step...);
}

PTOVM_INLINE long addressOfBlock(uint64_t address, long, pipe_t) { return address; }
/// `reach` is the bytes from the start of the tensor to the end of its last repeat.
template <typename T>
PTOVM_INLINE long addressOfBlock(const LocalTensor<T> &tensor, long reach, pipe_t reader) {
  const Place place = tensor.place();
  place.requireUsable<Hardware::UB>(reader);
  require("require.out_of_bounds", reach <= wholeUnits(place.bytes, blockBytes),
          place.about("the access ends {} bytes past the end of the LocalTensor @; a card would "
                      "use whatever lies after it"),
          reach - place.bytes);
  return place.address;
}

/// A single repeat starts one stride in.
template <typename Block, long... Index>
PTOVM_INLINE Operand listedBlocks(const Block *blocks, long repeats, long stride, pipe_t reader,
                                  std::integer_sequence<long, Index...>) {
  const long lead = repeats == 1 ? stride * blockBytes : 0;
  const long reach = repeats == 0 ? 0 : lead + ((repeats - 1) * stride + 1) * blockBytes;
  return list(addressOfBlock(blocks[Index], reach, reader) + lead...);
}

inline constexpr std::make_integer_sequence<long, NCHW_CONV_ADDR_LIST_SIZE> sixteen;

template <typename T, typename Block>
PTOVM_INLINE void transposeBlocks(const Block *to, const Block *from,
                                  const TransDataTo5HDParams &params) {
  if (!__ptovm_on_vector())
    return;
  const Place toUb{0, TOTAL_UB_SIZE, TPosition::VECCALC, TBufHandle::None, __ptovm_name(to)};
  const Place fromUb{0, TOTAL_UB_SIZE, TPosition::VECCALC, TBufHandle::None, __ptovm_name(from)};
  const long repeats = fittedRepeats(params.repeatTimes);
  issue("vtranspose", InUb<T>{toUb, written}, InUb<T>{fromUb, PIPE_V},
        listedBlocks(to, repeats, params.dstRepStride, written, sixteen),
        listedBlocks(from, repeats, params.srcRepStride, PIPE_V, sixteen),
        option("repeats", repeats), Strides{1, params.dstRepStride, 1, params.srcRepStride},
        option("halves", list(params.dstHighHalf, params.srcHighHalf)));
}

/// `count` elements, with a step and a first element on each side.
template <typename T>
PTOVM_INLINE void moveEvery(const LocalTensor<T> &dst, long dstStep, long dstFirst,
                            const LocalTensor<T> &src, long srcStep, long srcFirst, long count) {
  onVector("move_strided", out(dst), in(src), list(count), list(dstStep), list(srcStep), dstFirst,
           srcFirst);
}

} // namespace ptovm_asc

namespace AscendC {

template <typename T, bool IsSetMask = true>
PTOVM_INLINE void Copy(const LocalTensor<T> &dst, const LocalTensor<T> &src, ptovm_asc::Mask mask,
                       long repeatTime, const CopyRepeatParams &params) {
  using namespace ptovm_asc;
  const bool repeats = (repeatTime > 1) | !IsSetMask;
  const Strides strides{PTOVM_FIELD("dstStride", params.dstStride, 16, true),
                        PTOVM_FIELD("dstRepeatSize", params.dstRepeatSize, 12, repeats),
                        PTOVM_FIELD("srcStride", params.srcStride, 16, true),
                        PTOVM_FIELD("srcRepeatSize", params.srcRepeatSize, 12, repeats)};
  if (!maskCounts)
    return Repeated<IsSetMask, Strides>{mask, repeatTime, strides}.template run<T>(
        "vmap.copy", out(dst), in(src));
  // Unlike in other calls, the mask then counts the elements of each repeat.
  const Strides onwards{strides.dstBlock, 8 * strides.dstBlock, strides.aBlock, 8 * strides.aBlock};
  for (long repeat = 0; repeat < fittedRepeats(repeatTime); ++repeat)
    Repeated<IsSetMask, Strides>{mask, 1, onwards}.template run<T>(
        "vmap.copy", out(dst[repeat * strides.dstRepeat * perBlock<T>]),
        in(src[repeat * strides.aRepeat * perBlock<T>]));
}
template <typename T, bool IsSetMask = true>
PTOVM_INLINE void Copy(const LocalTensor<T> &dst, const LocalTensor<T> &src, uint32_t count) {
  PTOVM_NEEDS_A5("Copy with a count");
  ptovm_asc::Counted<>{count}.run<T>("vmap.copy", ptovm_asc::out(dst), ptovm_asc::in(src));
}

template <typename T>
PTOVM_INLINE void Brcb(const LocalTensor<T> &dst, const LocalTensor<T> &src, long repeatTime,
                       const BrcbRepeatParams &params) {
  using namespace ptovm_asc;
  const long repeat = PTOVM_FIELD("dstRepStride", params.dstRepStride, 12, repeatTime > 1);
  const long block = PTOVM_FIELD("dstBlkStride", params.dstBlkStride, 16, true);
  if constexpr (!onA5)
    ResetMask();
  onVector("move_strided", out(dst), in(src), list(fittedRepeats(repeatTime), 8, perBlock<T>),
           list(repeat * perBlock<T>, block * perBlock<T>, 1), list(8, 1, 0));
}

template <typename T>
PTOVM_INLINE void Gather(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                         const LocalTensor<uint32_t> &srcOffset, uint32_t srcBaseOffset,
                         uint32_t count) {
  using namespace ptovm_asc;
  Counted<>{count}.run<T>("vgather", out(dst), in(src), in(srcOffset), srcBaseOffset);
}
template <typename T>
PTOVM_INLINE void Gather(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                         const LocalTensor<uint32_t> &srcOffset, uint32_t srcBaseOffset,
                         ptovm_asc::Mask mask, long repeatTime, long dstRepStride) {
  using namespace ptovm_asc;
  Repeated<true, Strides>{mask, repeatTime, {1, dstRepStride}}.run<T>("vgather", out(dst), in(src),
                                                                      in(srcOffset), srcBaseOffset);
}

template <typename T>
PTOVM_INLINE void Gatherb(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                          const LocalTensor<uint32_t> &offset, long repeatTime,
                          const GatherRepeatParams &params) {
  using namespace ptovm_asc;
  if constexpr (!onA5)
    ResetMask();
  // A block stride of 0 counts as 1.
  const Strides strides{::max(PTOVM_FIELD("dstBlkStride", params.dstBlkStride, 8, true), 1L),
                        PTOVM_FIELD("dstRepStride", params.dstRepStride, 16, repeatTime > 1)};
  Repeated<false, Strides>{0, repeatTime, strides}.run<T>("vgather.blocks", out(dst), in(src),
                                                          in(offset), 0);
}

template <typename T, typename U, GatherMaskMode = GatherMaskMode::VERSION_V2>
PTOVM_INLINE void GatherMask(const LocalTensor<T> &dst, const LocalTensor<T> &src0,
                             const LocalTensor<U> &src1Pattern, bool reduceMode, uint32_t mask,
                             const GatherMaskParams &params, uint64_t &rsvdCnt) {
  rsvdCnt = ptovm_asc::compress(dst, src0, ptovm_asc::in(src1Pattern), reduceMode, mask, params);
}
template <typename T, GatherMaskMode = GatherMaskMode::VERSION_V2>
PTOVM_INLINE void GatherMask(const LocalTensor<T> &dst, const LocalTensor<T> &src0,
                             uint8_t src1Pattern, bool reduceMode, uint32_t mask,
                             const GatherMaskParams &params, uint64_t &rsvdCnt) {
  using namespace ptovm_asc;
  insist((src1Pattern >= 1) & (src1Pattern <= 7), "src1Pattern is from 1 to 7, not {}",
         src1Pattern);
  rsvdCnt = compress(dst, src0,
                     word("pattern", "p0101 p1010 p0001 p0010 p0100 p1000 p1111",
                          ::min(uint8_t(src1Pattern - 1), 6)),
                     reduceMode, mask, params);
}

PTOVM_INLINE int64_t GetGatherMaskRemainCount() { return ptovm_asc::vectorResult("vresult.kept"); }

template <typename T>
PTOVM_INLINE void Transpose(const LocalTensor<T> &dst, const LocalTensor<T> &src) {
  using namespace ptovm_asc;
  static_assert(sizeof(T) == 2, "this Transpose takes 16 x 16 elements of 16 bits");
  onVector("vtranspose", out(dst), in(src), evenBlocks(blockBytes, sixteen),
           evenBlocks(blockBytes, sixteen));
}
template <typename T>
PTOVM_INLINE void Transpose(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                            const LocalTensor<uint8_t> &work, const TransposeParamsExt &params) {
  using namespace ptovm_asc;
  if (params.transposeType == TransposeType::TRANSPOSE_ND2ND_B16) {
    insist(sizeof(T) == 2, "TRANSPOSE_ND2ND_B16 takes 16 x 16 elements of 16 bits");
    return Transpose(dst.template ReinterpretCast<uint16_t>(),
                     src.template ReinterpretCast<uint16_t>());
  }
  const long pixels = params.hSize * params.wSize, all = pixels * params.cSize;
  const long cols =
      params.transposeType == TransposeType::TRANSPOSE_NCHW2NHWC ? params.cSize : pixels;
  const long rows =
      params.transposeType == TransposeType::TRANSPOSE_NCHW2NHWC ? pixels : params.cSize;
  onVector("move_strided", out(dst), in(src), list(params.nSize, rows, cols), list(all, cols, 1),
           list(all, 1, rows));
  // The library passes at least a fractal for each channel through its workspace.
  onVector("fill_bursts", out(work), 0xFF, 1, params.cSize * fractalBytes, 0);
}

template <typename T>
PTOVM_INLINE void TransDataTo5HD(const LocalTensor<T> (&dstList)[NCHW_CONV_ADDR_LIST_SIZE],
                                 const LocalTensor<T> (&srcList)[NCHW_CONV_ADDR_LIST_SIZE],
                                 const TransDataTo5HDParams &params) {
  ptovm_asc::transposeBlocks<T>(dstList, srcList, params);
}
template <typename T>
PTOVM_INLINE void TransDataTo5HD(const uint64_t *dstAddresses, const uint64_t *srcAddresses,
                                 const TransDataTo5HDParams &params) {
  ptovm_asc::transposeBlocks<T>(dstAddresses, srcAddresses, params);
}

template <typename T>
PTOVM_INLINE void Interleave(const LocalTensor<T> &dst0, const LocalTensor<T> &dst1,
                             const LocalTensor<T> &src0, const LocalTensor<T> &src1,
                             int32_t count) {
  PTOVM_NEEDS_A5("Interleave");
  ptovm_asc::moveEvery(dst0, 2, 0, src0, 1, 0, count / 2);
  ptovm_asc::moveEvery(dst0, 2, 1, src1, 1, 0, count / 2);
  ptovm_asc::moveEvery(dst1, 2, 0, src0, 1, count / 2, count / 2);
  ptovm_asc::moveEvery(dst1, 2, 1, src1, 1, count / 2, count / 2);
}

template <typename T>
PTOVM_INLINE void DeInterleave(const LocalTensor<T> &dst0, const LocalTensor<T> &dst1,
                               const LocalTensor<T> &src, int32_t srcCount) {
  PTOVM_NEEDS_A5("DeInterleave");
  ptovm_asc::moveEvery(dst0, 1, 0, src, 2, 0, srcCount / 2);
  ptovm_asc::moveEvery(dst1, 1, 0, src, 2, 1, srcCount / 2);
}
template <typename T>
PTOVM_INLINE void DeInterleave(const LocalTensor<T> &dst0, const LocalTensor<T> &dst1,
                               const LocalTensor<T> &src0, const LocalTensor<T> &src1,
                               int32_t count) {
  PTOVM_NEEDS_A5("DeInterleave");
  DeInterleave(dst0, dst1, src0, count);
  ptovm_asc::moveEvery(dst0, 1, count / 2, src1, 2, 0, count / 2);
  ptovm_asc::moveEvery(dst1, 1, count / 2, src1, 2, 1, count / 2);
}

} // namespace AscendC
