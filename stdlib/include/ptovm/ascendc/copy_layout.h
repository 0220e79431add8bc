// Copies that change the layout.
#pragma once

#include "copy.h"

namespace AscendC {

struct Nd2NzParams {
  Nd2NzParams() = default;
  PTOVM_INLINE constexpr Nd2NzParams(long matrices, long rows, long cols, long srcMatrix,
                                     long srcRow, long dstC0, long dstRow, long dstMatrix)
      : ndNum(matrices), nValue(rows), dValue(cols), srcNdMatrixStride(srcMatrix),
        srcDValue(srcRow), dstNzC0Stride(dstC0), dstNzNStride(dstRow),
        dstNzMatrixStride(dstMatrix) {}

  long ndNum = 0, nValue = 0, dValue = 0, srcNdMatrixStride = 0, srcDValue = 0, dstNzC0Stride = 0,
       dstNzNStride = 0, dstNzMatrixStride = 0;
};

struct Dn2NzParams {
  Dn2NzParams() = default;
  PTOVM_INLINE constexpr Dn2NzParams(long matrices, long rows, long cols, long srcMatrix,
                                     long srcCol, long dstC0, long dstRow, long dstMatrix)
      : dnNum(matrices), nValue(rows), dValue(cols), srcDnMatrixStride(srcMatrix),
        srcDValue(srcCol), dstNzC0Stride(dstC0), dstNzNStride(dstRow),
        dstNzMatrixStride(dstMatrix) {}

  long dnNum = 0, nValue = 0, dValue = 0, srcDnMatrixStride = 0, srcDValue = 0, dstNzC0Stride = 0,
       dstNzNStride = 0, dstNzMatrixStride = 0;
};

struct Nz2NdParamsFull {
  Nz2NdParamsFull() = default;
  PTOVM_INLINE constexpr Nz2NdParamsFull(long matrices, long rows, long cols, long srcMatrix,
                                         long srcColumn, long dstRow, long dstMatrix)
      : ndNum(matrices), nValue(rows), dValue(cols), srcNdMatrixStride(srcMatrix),
        srcNStride(srcColumn), dstDStride(dstRow), dstNdMatrixStride(dstMatrix) {}

  long ndNum = 1, nValue = 0, dValue = 0, srcNdMatrixStride = 1, srcNStride = 0, dstDStride = 0,
       dstNdMatrixStride = 1;
};

struct SliceInfo {
  SliceInfo() = default;
  PTOVM_INLINE constexpr SliceInfo(uint32_t start, uint32_t end, uint32_t stride, uint32_t burstLen,
                                   uint32_t shape = 0)
      : startIndex(start), endIndex(end), stride(stride), burstLen(burstLen), shapeValue(shape) {}

  uint32_t startIndex = 0, endIndex = 31, stride = 0, burstLen = 32, shapeValue = 0;
};

} // namespace AscendC

namespace ptovm_asc {

PTOVM_INLINE Nd2NzParams fittedFields(const Nd2NzParams &params) {
  constexpr int wide = onA5 ? 40 : 16;
  const bool isBatch = params.ndNum > 1;
  return {PTOVM_FIELD("ndNum", params.ndNum, 12, true),
          PTOVM_FIELD("nValue", params.nValue, 16, true),
          PTOVM_FIELD("dValue", params.dValue, wide, true),
          PTOVM_FIELD("srcNdMatrixStride", params.srcNdMatrixStride, wide, isBatch),
          PTOVM_FIELD("srcDValue", params.srcDValue, wide, params.nValue > 1),
          PTOVM_FIELD("dstNzC0Stride", params.dstNzC0Stride, 16, true),
          PTOVM_FIELD("dstNzNStride", params.dstNzNStride, 16, params.nValue > 1),
          PTOVM_FIELD("dstNzMatrixStride", params.dstNzMatrixStride, wide, isBatch)};
}

/// The whole blocks of each row. Here two elements of 4 bits count as one.
template <typename T, typename From>
PTOVM_INLINE void moveIntoColumns(const char *mnemonic, Operand to, From from,
                                  const Nd2NzParams &params) {
  constexpr long size = sizeof(T);
  issueCopy(mnemonic, to, from,
            list(params.ndNum, params.nValue, params.dValue * size / blockBytes, blockBytes),
            list(params.dstNzMatrixStride * size, params.dstNzNStride * blockBytes,
                 params.dstNzC0Stride * blockBytes, 1),
            list(params.srcNdMatrixStride * size, params.srcDValue * size, blockBytes, 1));
}

/// Zeros complete the last block of each row.
template <typename T, Hardware Buffer>
PTOVM_INLINE void loadAsNz(const Place &to, GmEnd from, const Nd2NzParams &params) {
  moveIntoColumns<T>("load_strided", bytesIn<Buffer>(to, written), from, params);
  constexpr long size = sizeof(T);
  const long rest = params.dValue * size & 31, whole = params.dValue * size - rest;
  for (long matrix = 0; rest != 0 && matrix < params.ndNum; ++matrix)
    transfer("load_bursts",
             bytesIn<Buffer>(
                 to.from(matrix * params.dstNzMatrixStride * size + whole * params.dstNzC0Stride),
                 written),
             from + matrix * params.srcNdMatrixStride * size + whole,
             {params.nValue, rest, params.dstNzNStride * blockBytes, params.srcDValue * size},
             option("pads", list(0, blockBytes - rest)),
             switchIf("strided", Buffer == Hardware::L1));
}

template <typename T>
PTOVM_INLINE long piecesOf(const SliceInfo &slice, bool isInnermost) {
  return (slice.endIndex - slice.startIndex + 1 + slice.stride) /
         ((isInnermost ? slice.burstLen * perBlock<T> : 1) + slice.stride);
}

/// The element at which row `row` of a slice starts.
template <typename T>
PTOVM_INLINE long startOfRow(const SliceInfo *slices, long dimensions, long row) {
  long start = slices[0].startIndex, pitch = 1;
  for (long axis = 1; axis < dimensions; ++axis) {
    const long pieces = piecesOf<T>(slices[axis], false);
    pitch *= slices[axis - 1].shapeValue;
    start += (slices[axis].startIndex + row % pieces * (1 + slices[axis].stride)) * pitch;
    row /= pieces;
  }
  return start;
}

template <typename T>
PTOVM_INLINE long rowsOfSlice(const SliceInfo *slices, long dimensions) {
  insist((dimensions == 1) | (slices[0].shapeValue != 0),
         "SliceInfo needs its shapeValue, since ptovm's tensors have no ShapeInfo");
  long rows = 1;
  for (long axis = 1; axis < dimensions; ++axis)
    rows *= piecesOf<T>(slices[axis], false);
  return rows;
}

template <typename T>
PTOVM_INLINE Bursts burstsOfRow(const SliceInfo &to, const SliceInfo &from) {
  const long length = from.burstLen * blockBytes;
  return {piecesOf<T>(from, true), length, length + bytesOf<T>(to.stride),
          length + bytesOf<T>(from.stride)};
}

} // namespace ptovm_asc

namespace AscendC {

template <typename T, bool EnableSmallC0 = false>
PTOVM_INLINE void DataCopy(const LocalTensor<T> &dst, const GlobalTensor<T> &src,
                           const Nd2NzParams &params) {
  using namespace ptovm_asc;
  static_assert(!EnableSmallC0, "ptovm does not run DataCopy with enableSmallC0");
  if (isCubeWork(dst.place()))
    return loadAsNz<T, Hardware::L1>(dst.place(), sourceIn(src), fittedFields(params));
  if (!isVectorWork(dst.place()))
    return;
  expect((onA5 || !isOneOf<T, float>) && params.ndNum <= 1 && params.dstNzNStride == 1 &&
             params.srcNdMatrixStride == 0 && params.dstNzMatrixStride == 0,
         "the vendor's library follows its manual from ND to NZ in UB only for one matrix, with a "
         "dstNzNStride of 1 and matrix strides of 0, and on a2a3 not for float; copy column by "
         "column");
  loadAsNz<T, Hardware::UB>(dst.place(), sourceIn(src), fittedFields(params));
}

template <typename T>
PTOVM_INLINE void DataCopy(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                           const Nd2NzParams &params) {
  using namespace ptovm_asc;
  if (!__ptovm_on_vector())
    return;
  requireRouteToL1();
  insist(params.dValue * sizeof(T) % blockBytes == 0,
         "from UB to L1, dValue must fill whole blocks of 32 bytes, but it is {}", params.dValue);
  if constexpr (onA5)
    moveIntoColumns<T>("move_strided", bytesIn<Hardware::L1>(dst.place(), written),
                       bytesIn<Hardware::UB>(src.place(), PIPE_MTE3), fittedFields(params));
}

/// `Params` is deduced, so that a list in braces means Nd2NzParams, as it does on a2a3.
template <typename T, bool EnableSmallC0 = false, typename Params,
          typename = std::enable_if_t<std::is_same_v<Params, Dn2NzParams>>>
PTOVM_INLINE void DataCopy(const LocalTensor<T> &dst, const GlobalTensor<T> &src,
                           const Params &params) {
  using namespace ptovm_asc;
  static_assert(!EnableSmallC0, "ptovm does not run DataCopy with enableSmallC0");
  PTOVM_NEEDS_A5("DataCopy with Dn2NzParams");
  if (!__ptovm_on_cube())
    return;
  constexpr long width = perBlock<T>;
  const long rowStep = params.dstNzNStride * width;
  for (long col = 0; col < params.dValue; col += width) {
    const long count = ::min(width, params.dValue - col);
    const LocalTensor<T> column = dst[col * params.dstNzC0Stride];
    // A fill starts on a whole block, so the zeros that complete the last one go first.
    if (count < width) {
      for (long matrix = 0; matrix < params.dnNum; ++matrix)
        issue("fill_bursts",
              bytesIn<Hardware::L1>(column[matrix * params.dstNzMatrixStride].place(), written), 0,
              params.nValue, blockBytes, bytesOf<T>(rowStep));
      pipe_barrier(PIPE_MTE2);
    }
    issueCopy("load_strided", column.place().template row<T, Hardware::L1>(written),
              sourceIn(src[col * params.srcDValue]), list(params.dnNum, params.nValue, count),
              list(params.dstNzMatrixStride, rowStep, 1),
              list(params.srcDnMatrixStride, 1, params.srcDValue));
  }
}

template <typename T>
PTOVM_INLINE void DataCopy(const GlobalTensor<T> &dst, const LocalTensor<T> &src,
                           const Nz2NdParamsFull &params) {
  using namespace ptovm_asc;
  if (!__ptovm_on_vector())
    return;
  insist(params.dValue % 16 == 0, "from NZ to ND, dValue must be a multiple of 16, but it is {}",
         params.dValue);
  issueCopy("store_strided", targetIn(dst), src.place().template row<T, Hardware::UB>(PIPE_MTE3),
            list(params.ndNum, params.nValue, params.dValue / 16, 16),
            list(PTOVM_FIELD("dstNdMatrixStride", params.dstNdMatrixStride, 16, params.ndNum > 1),
                 PTOVM_FIELD("dstDStride", params.dstDStride, 16, params.nValue > 1), 16, 1),
            list(params.srcNdMatrixStride * 256, 16, params.srcNStride * 16, 1));
}

template <typename T>
PTOVM_INLINE void DataCopy(const LocalTensor<T> &dst, const GlobalTensor<T> &src,
                           const SliceInfo dstSlices[], const SliceInfo srcSlices[],
                           uint32_t dimValue = 1) {
  using namespace ptovm_asc;
  for (long row = 0; __ptovm_on_vector() && row < rowsOfSlice<T>(srcSlices, dimValue); ++row)
    transfer("load_bursts",
             bytesIn<Hardware::UB>(dst[startOfRow<T>(dstSlices, dimValue, row)].place(), written),
             sourceIn(src[startOfRow<T>(srcSlices, dimValue, row)]),
             burstsOfRow<T>(*dstSlices, *srcSlices));
}

template <typename T>
PTOVM_INLINE void DataCopy(const GlobalTensor<T> &dst, const LocalTensor<T> &src,
                           const SliceInfo dstSlices[], const SliceInfo srcSlices[],
                           uint32_t dimValue = 1) {
  using namespace ptovm_asc;
  for (long row = 0; __ptovm_on_vector() && row < rowsOfSlice<T>(srcSlices, dimValue); ++row)
    transfer("store_bursts", targetIn(dst[startOfRow<T>(dstSlices, dimValue, row)]),
             bytesIn<Hardware::UB>(src[startOfRow<T>(srcSlices, dimValue, row)].place(), PIPE_MTE3),
             burstsOfRow<T>(*dstSlices, *srcSlices));
}

} // namespace AscendC
