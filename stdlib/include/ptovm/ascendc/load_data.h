// Loads of the cube's factors. They move fractals: 16 rows of 32 bytes.
#pragma once

#include "copy.h"

namespace AscendC {

struct LoadData2DParams {
  LoadData2DParams() = default;
  PTOVM_INLINE constexpr LoadData2DParams(long start, long repeats, long srcStride, long sid,
                                          long dstGap, bool transposes, long addrMode)
      : startIndex(start), repeatTimes(repeats), srcStride(srcStride), sid(sid), dstGap(dstGap),
        addrMode(addrMode), ifTranspose(transposes) {}

  long startIndex = 0, repeatTimes = 0, srcStride = 0, sid = 0, dstGap = 0, addrMode = 0;
  bool ifTranspose = false;
};
using LoadData2dParams = LoadData2DParams;

struct LoadData2DParamsV2 {
  LoadData2DParamsV2() = default;
  PTOVM_INLINE constexpr LoadData2DParamsV2(long mStart, long kStart, long mStep, long kStep,
                                            long srcStride, long dstStride, bool transposes,
                                            long sid)
      : mStartPosition(mStart), kStartPosition(kStart), mStep(mStep), kStep(kStep),
        srcStride(srcStride), dstStride(dstStride), sid(sid), ifTranspose(transposes) {}

  long mStartPosition = 0, kStartPosition = 0, mStep = 0, kStep = 0, srcStride = 0, dstStride = 0,
       sid = 0;
  bool ifTranspose = false;
};

struct LoadData2dTransposeParams {
  LoadData2dTransposeParams() = default;
  PTOVM_INLINE constexpr LoadData2dTransposeParams(long start, long repeats, long srcStride,
                                                   long dstGap, long dstFracGap, long addrMode = 0)
      : startIndex(start), repeatTimes(repeats), srcStride(srcStride), dstGap(dstGap),
        dstFracGap(dstFracGap), addrMode(addrMode) {}

  long startIndex = 0, repeatTimes = 0, srcStride = 0, dstGap = 0, dstFracGap = 0, addrMode = 0;
};

struct LoadData2dTransposeParamsV2 {
  LoadData2dTransposeParamsV2() = default;
  PTOVM_INLINE constexpr LoadData2dTransposeParamsV2(long start, long repeats, long srcStride,
                                                     long dstGap, long dstFracGap, long srcFracGap,
                                                     long addrMode = 0)
      : startIndex(start), repeatTimes(repeats), srcStride(srcStride), dstGap(dstGap),
        dstFracGap(dstFracGap), srcFracGap(srcFracGap), addrMode(addrMode) {}

  long startIndex = 0, repeatTimes = 0, srcStride = 0, dstGap = 0, dstFracGap = 0, srcFracGap = 0,
       addrMode = 0;
};

template <typename T>
struct InitConstValueParams {
  InitConstValueParams() = default;
  PTOVM_INLINE constexpr InitConstValueParams(long repeats, long blocks, long dstGap, T value)
      : repeatTimes(repeats), blockNum(blocks), dstGap(dstGap), initValue(value) {}
  PTOVM_INLINE constexpr InitConstValueParams(long repeats, T value)
      : repeatTimes(repeats), initValue(value) {}

  long repeatTimes = 0, blockNum = 0, dstGap = 0;
  T initValue{};
};

} // namespace AscendC

namespace ptovm_asc {

/// An instruction whose first operand lies in L0A or L0B.
template <typename T, typename... Operands>
PTOVM_INLINE void intoFactor(const char *mnemonic, const Place &to, const Operands &...operands) {
  if (to.liesIn(Hardware::L0B))
    issueCopy(mnemonic, to.row<T, Hardware::L0B>(written), operands...);
  else
    issueCopy(mnemonic, to.row<T, Hardware::L0A>(written), operands...);
}

template <typename T>
struct InL1 {
  Place place;

  PTOVM_INLINE Operand asOperand() const { return place.row<T, Hardware::L1>(PIPE_MTE1); }
};

/// `fractals` counts in fractals, where `Bursts` otherwise counts in bytes.
PTOVM_INLINE Bursts inBytes(Bursts fractals) {
  return {fractals.count, fractals.length * fractalBytes, fractals.toPitch * fractalBytes,
          fractals.fromPitch * fractalBytes};
}

PTOVM_INLINE void moveFractals(const Place &to, const Place &from, long first, Bursts fractals) {
  const Bursts bursts = inBytes(fractals);
  intoFactor<uint8_t>("move_bursts", to, InL1<uint8_t>{from.from(first * fractalBytes)},
                      bursts.count, bursts.length, bursts.toPitch, bursts.fromPitch);
}

PTOVM_INLINE void loadFractals(const Place &to, GmEnd from, long first, Bursts fractals) {
  const Bursts bursts = inBytes(fractals);
  from = from + first * fractalBytes;
  if (to.liesIn(Hardware::L1))
    transfer("load_bursts", bytesIn<Hardware::L1>(to, written), from, bursts);
  else
    intoFactor<uint8_t>("load_bursts", to, from, bursts.count, bursts.length, bursts.toPitch,
                        bursts.fromPitch);
}

/// The fractals that make up a square, which is what the hardware transposes.
template <typename T>
inline constexpr long perSquare = perBlock<T> >= fractalRows ? perBlock<T> / fractalRows : 2;

/// A count, with the steps on both sides in elements.
struct Axis {
  long count, toStep, fromStep;
};

template <typename T>
inline constexpr long perFractal = fractalRows * perBlock<T>;

template <typename T>
PTOVM_INLINE Axis inFractals(long count, long toStep, long fromStep) {
  return {count, toStep * perFractal<T>, fromStep * perFractal<T>};
}

/// Transposes the squares along two axes. `parts` leads from one fractal of a square to the next.
template <typename T>
PTOVM_INLINE void transposeSquares(const Place &to, const Place &from, Axis outer, Axis inner,
                                   Axis parts, long sourceParts = perSquare<T>) {
  constexpr long width = perBlock<T>, side = ::min(width, fractalRows);
  constexpr long within = width >= fractalRows ? side : side * width;
  intoFactor<T>("move_strided", to, InL1<T>{from},
                list(outer.count, inner.count, parts.count, sourceParts, side, side),
                list(outer.toStep, inner.toStep, parts.toStep, within, width, 1),
                list(outer.fromStep, inner.fromStep, within, parts.fromStep, 1, width));
}

PTOVM_INLINE void requireForward(long addrMode) {
  expect(addrMode == 0, "addrMode is set, but a card would step forwards: only a2a3 steps "
                        "backwards, from GM to L1; load one fractal at a time");
}

PTOVM_INLINE Bursts fractalsOf(const LoadData2DParams &params) {
  const long repeats = PTOVM_FIELD("repeatTimes", params.repeatTimes, 8, true);
  return {repeats, 1, 1 + PTOVM_FIELD("dstGap", params.dstGap, 16, repeats > 1),
          PTOVM_FIELD("srcStride", params.srcStride, 16, repeats > 1)};
}

PTOVM_INLINE Bursts fractalsOf(const LoadData2DParamsV2 &params) {
  return {PTOVM_FIELD("kStep", params.kStep, 8, true), PTOVM_FIELD("mStep", params.mStep, 8, true),
          params.dstStride, params.srcStride};
}

PTOVM_INLINE long firstFractalOf(const LoadData2DParamsV2 &params) {
  return params.kStartPosition * params.srcStride + params.mStartPosition;
}

} // namespace ptovm_asc

namespace AscendC {

template <typename T>
PTOVM_INLINE void LoadData(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                           const LoadData2DParams &params) {
  using namespace ptovm_asc;
  if (!__ptovm_on_cube())
    return;
  requireForward(params.addrMode);
  const Bursts fractals = fractalsOf(params);
  // a5's library takes the start for a position along k.
  const long first = params.startIndex * (onA5 ? params.srcStride : 1);
  if (!params.ifTranspose)
    return moveFractals(dst.place(), src.place(), first, fractals);
  insist(sizeof(T) == 2, "ifTranspose takes only elements of 16 bits; use LoadDataWithTranspose");
  expect(!onA5 || first == 0 || !dst.place().liesIn(Hardware::L0B),
         "a5's library ignores startIndex when it transposes into L0B; add the start to the source "
         "tensor");
  transposeSquares<uint16_t>(
      dst.place(), src.place().from(first * fractalBytes), {1, 0, 0},
      inFractals<uint16_t>(fractals.count, fractals.toPitch, fractals.fromPitch), {1, 0, 0});
}
template <typename T>
PTOVM_INLINE void LoadData(const LocalTensor<T> &dst, const GlobalTensor<T> &src,
                           const LoadData2DParams &params) {
  using namespace ptovm_asc;
  if (!__ptovm_on_cube())
    return;
  expect(!params.ifTranspose, "a card does not transpose on the way from GM; load into L1 first");
  const Bursts fractals = fractalsOf(params);
  expect(!onA5 || params.srcStride == 1, "from GM, a5's library takes srcStride for the count of "
                                         "fractals in each repeat too; use LoadData2DParamsV2");
  if (onA5 || params.addrMode == 0 || !dst.place().liesIn(Hardware::L1)) {
    requireForward(params.addrMode);
    return loadFractals(dst.place(), sourceIn(src), params.startIndex, fractals);
  }
  for (long index = 0; index < fractals.count; ++index)
    loadFractals(dst.place().from(index * fractals.toPitch * fractalBytes), sourceIn(src),
                 params.startIndex - index * fractals.fromPitch, {1, 1, 0, 0});
}

template <typename T>
PTOVM_INLINE void LoadData(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                           const LoadData2DParamsV2 &params) {
  using namespace ptovm_asc;
  PTOVM_NEEDS_A5("LoadData with LoadData2DParamsV2");
  if (!__ptovm_on_cube())
    return;
  const auto [kStep, mStep, toStep, fromStep] = fractalsOf(params);
  if (!params.ifTranspose)
    return moveFractals(dst.place(), src.place(), firstFractalOf(params),
                        {kStep, mStep, toStep, fromStep});
  // The fractals of a square lie along m if they are wide, and along k if they are narrow.
  constexpr long alongM = perBlock<T> >= fractalRows ? perSquare<T> : 1;
  constexpr long alongK = perSquare<T> / alongM;
  insist((mStep % alongM == 0) & (kStep % alongK == 0),
         "to transpose this type, mStep must be a multiple of {} and kStep of {}", alongM, alongK);
  transposeSquares<T>(
      dst.place(), src.place().from(firstFractalOf(params) * fractalBytes),
      inFractals<T>(mStep / alongM, alongK * toStep, alongM),
      inFractals<T>(kStep / alongK, alongM, alongK * fromStep),
      inFractals<T>(perSquare<T>, alongK > 1 ? toStep : 1, alongK > 1 ? fromStep : 1));
}
template <typename T>
PTOVM_INLINE void LoadData(const LocalTensor<T> &dst, const GlobalTensor<T> &src,
                           const LoadData2DParamsV2 &params) {
  using namespace ptovm_asc;
  PTOVM_NEEDS_A5("LoadData with LoadData2DParamsV2");
  if (!__ptovm_on_cube())
    return;
  expect(!params.ifTranspose, "a card does not transpose on the way from GM; load into L1 first");
  loadFractals(dst.place(), sourceIn(src), firstFractalOf(params), fractalsOf(params));
}

template <typename T>
PTOVM_INLINE void LoadDataWithTranspose(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                        const LoadData2dTransposeParamsV2 &params) {
  using namespace ptovm_asc;
  if (!__ptovm_on_cube())
    return;
  requireForward(params.addrMode);
  expect(!onA5 || !dst.place().liesIn(Hardware::L0A),
         "a5 has no LoadDataWithTranspose into L0A, so a card would write nothing; use LoadData "
         "with LoadData2DParamsV2");
  transposeSquares<T>(dst.place(), src.place().from(params.startIndex * fractalBytes), {1, 0, 0},
                      inFractals<T>(PTOVM_FIELD("repeatTimes", params.repeatTimes, 8, true),
                                    1 + params.dstGap, params.srcStride),
                      inFractals<T>(perSquare<T>, 1 + params.dstFracGap, 1 + params.srcFracGap));
}
template <typename T>
PTOVM_INLINE void LoadDataWithTranspose(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                        const LoadData2dTransposeParams &params) {
  constexpr long square = ptovm_asc::perSquare<T>;
  LoadDataWithTranspose(dst, src,
                        LoadData2dTransposeParamsV2(params.startIndex * square, params.repeatTimes,
                                                    params.srcStride * square, params.dstGap,
                                                    params.dstFracGap, 0, params.addrMode));
}

template <typename T>
PTOVM_INLINE void Fill(const LocalTensor<T> &dst, const InitConstValueParams<T> &params) {
  using namespace ptovm_asc;
  if (!__ptovm_on_cube())
    return;
  const Place to = dst.place();
  const long unit = to.liesIn(Hardware::L1) ? blockBytes : fractalBytes;
  const long repeats = PTOVM_FIELD("repeatTimes", params.repeatTimes, 15, true);
  const long length = unit * PTOVM_FIELD("blockNum", params.blockNum, 15, true);
  const long pitch = length + unit * PTOVM_FIELD("dstGap", params.dstGap, 15, repeats > 1);
  if (to.liesIn(Hardware::L1))
    issue("fill_bursts", to.row<T, Hardware::L1>(written), params.initValue, repeats, length,
          pitch);
  else
    intoFactor<T>("fill_bursts", to, params.initValue, repeats, length, pitch);
}
template <typename T>
PTOVM_INLINE void InitConstValue(const LocalTensor<T> &dst, const InitConstValueParams<T> &params) {
  Fill(dst, params);
}

} // namespace AscendC
