// Loads of MX scales, which the cube keeps in boxes of 16 pairs.
#pragma once

#include "dma.h"

namespace ptovm_kit {

template <typename Global>
inline constexpr bool holdsScales =
    Global::layout >= pto::Layout::MX_A_ND && Global::layout <= pto::Layout::HIF4_B_NN;

/// The tensor is in boxes already: `[groups, lines of boxes, boxes, 16, 2]`.
template <typename T, typename Global>
PTOVM_INLINE void loadBoxedScales(const T &tile, const Global &tensor) {
  constexpr long pitch = 16 * (T::isRowMajor ? T::Cols : T::Rows);
  const long lines = tensor.template extent<1>();
  for (long group = 0; group < tensor.template extent<0>(); ++group)
    issue("load_bursts", byteOf(tile, group * lines * pitch),
          tensor.data() + group * tensor.template step<0>(), lines,
          tensor.template extent<2>() * 32, pitch, tensor.template step<1>());
}

/// Taken as 16-bit pairs, the scales of a left factor are a zn tile and those of a right one nz.
template <typename T, typename Global>
PTOVM_INLINE void loadScalePairs(const T &tile, const Global &tensor) {
  constexpr bool isLeft = T::isRowMajor;
  constexpr bool fromRows =
      Global::layout == pto::Layout::MX_A_ND || Global::layout == pto::Layout::MX_B_ND;
  constexpr long allRows = isLeft ? T::Rows : T::Rows / 2, allCols = isLeft ? T::Cols / 2 : T::Cols;
  const long rows = tile.validRows() / (isLeft ? 1 : 2), cols = tile.validCols() / (isLeft ? 2 : 1);
  const long pitch = tensor.template step<2>() / 2;
  issue("tload.strided",
        __ptovm_tile(__ptovm_name(&tile), "mat", "u16", isLeft ? "zn" : "nz", allRows, allCols,
                     allRows, allCols, 512, "null", 0, tile.address(), rows, cols),
        viewOf<uint16_t>(tensor, fromRows ? "nd" : "dn", __ptovm_list(rows, cols),
                         __ptovm_list(fromRows ? pitch : 1, fromRows ? 1 : pitch)));
}

template <typename T, typename Global>
PTOVM_INLINE void loadScales(const T &tile, const Global &tensor) {
  using pto::Layout;
  if constexpr (isBoxedRow<T>)
    issue("tload", validRegion(tile),
          viewOf<typename Global::DType>(tensor, "nd", __ptovm_list(1L, tile.validCols()),
                                         __ptovm_list(0L, 1L)));
  else if constexpr (Global::layout == Layout::MX_A_ZZ || Global::layout == Layout::MX_B_NN)
    loadBoxedScales(tile, tensor);
  else if constexpr (Global::layout == Layout::HIF4_A_ZZ || Global::layout == Layout::HIF4_B_NN)
    __ptovm_refuse("TLOAD of HIF4 scales is not supported");
  else
    loadScalePairs(tile, tensor);
}

} // namespace ptovm_kit
