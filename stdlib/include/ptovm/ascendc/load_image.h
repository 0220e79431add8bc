// The load for convolutions, which kernels also use for whole matrices.
#pragma once

#include "load_data.h"

namespace AscendC {

template <typename T>
struct LoadData3DParamsV2 {
  LoadData3DParamsV2() = default;
  PTOVM_INLINE LoadData3DParamsV2(const uint8_t *pads, long height, long width, long channels,
                                  long k, long m, long kStart, long mStart, long strideW,
                                  long strideH, long filterW, long filterH, long dilationW,
                                  long dilationH, bool transposes, bool smallK, T padValue,
                                  bool wideFilter = false, bool tallFilter = false,
                                  bool fMatrixCtrl = false)
      : padList{pads[0], pads[1], pads[2], pads[3]}, l1H(height), l1W(width), channelSize(channels),
        kExtension(k), mExtension(m), kStartPt(kStart), mStartPt(mStart), strideW(strideW),
        strideH(strideH), filterW(filterW), filterH(filterH), dilationFilterW(dilationW),
        dilationFilterH(dilationH), enTranspose(transposes), enSmallK(smallK),
        filterSizeW(wideFilter), filterSizeH(tallFilter), fMatrixCtrl(fMatrixCtrl),
        padValue(padValue) {}

  uint8_t padList[4] = {};
  long l1H = 0, l1W = 0, channelSize = 0, kExtension = 0, mExtension = 0, kStartPt = 0,
       mStartPt = 0, strideW = 1, strideH = 1, filterW = 1, filterH = 1, dilationFilterW = 1,
       dilationFilterH = 1;
  bool enTranspose = false, enSmallK = false, filterSizeW = false, filterSizeH = false,
       fMatrixCtrl = false;
  T padValue{};
};

/// With a 1 x 1 filter, the image is a matrix in NZ: a row for each pixel.
template <typename T>
PTOVM_INLINE void LoadData(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                           const LoadData3DParamsV2<T> &params) {
  using namespace ptovm_asc;
  if constexpr (onA5)
    __ptovm_refuse("ptovm does not run LoadData with LoadData3DParamsV2 on a5: use "
                   "LoadData2DParamsV2");
  if (!__ptovm_on_cube())
    return;
  constexpr long width = perBlock<T>, fractal = perFractal<T>;
  const uint8_t *pads = params.padList;
  insist((params.filterW == 1) & (params.filterH == 1) & (params.strideW == 1) &
             (params.strideH == 1) & !params.filterSizeW & !params.filterSizeH &
             ((pads[0] | pads[1] | pads[2] | pads[3]) == 0) & (params.channelSize % width == 0),
         "ptovm runs LoadData3DParamsV2 only for a matrix, with a filter of 1 x 1, strides of 1, "
         "no padding and whole blocks of channels; for a convolution, use the tile API's TIMG2COL");
  const long column = params.l1H * params.l1W * width;
  const Place to = dst.place();
  const Place from =
      src.place().from(bytesOf<T>(params.kStartPt / width * column + params.mStartPt * width));
  const long rows = params.mExtension, cols = params.kExtension;
  if (!params.enTranspose && !to.liesIn(Hardware::L0B)) {
    const long across = unitsIn(cols, width), whole = rows / fractalRows;
    intoFactor<T>("move_strided", to, InL1<T>{from}, list(whole, across, fractal),
                  list(across * fractal, fractal, 1), list(fractal, column, 1));
    return intoFactor<T>("move_strided", to, InL1<T>{from},
                         list(across, rows % fractalRows * width), list(fractal, 1),
                         list(column, 1), whole * across * fractal, whole * fractal);
  }
  insist(sizeof(T) > 1, "LoadData3DParamsV2 transposes only elements of 16 or 32 bits");
  constexpr long parts = perSquare<T>;
  const long down = unitsIn(rows, fractalRows), across = unitsIn(cols, fractalRows);
  // A fractal of L0B is laid out as its transpose would be in L0A.
  const bool isRight = to.liesIn(Hardware::L0B);
  const long alongRows = (isRight ? across : 1) * fractal;
  const Axis rowAxis{down, parts * alongRows, fractal}, partAxis{parts, alongRows, column};
  const long whole = unitsIn(cols, width) / parts;
  const Axis colAxis{whole, (isRight ? 1 : down * parts) * fractal, parts * column};
  transposeSquares<T>(to, from, rowAxis, colAxis, partAxis);
  // Of 32-bit elements, the last square may have only one of its two fractals.
  if (whole != across)
    transposeSquares<T>(to.from(bytesOf<T>(whole * colAxis.toStep)),
                        from.from(bytesOf<T>(whole * colAxis.fromStep)), rowAxis, {1, 0, 0},
                        partAxis, 1);
}

} // namespace AscendC
