// Which elements a load or a store pairs up. Where a tensor's shape and a tile's valid region
// differ, the card takes the number of runs from the tensor and their length from the tile.
#pragma once

#include "transfer_kit.h"

namespace ptovm_kit {

struct Transfer {
  Operand tile;
  Operand tensor;
};

template <typename Global>
inline constexpr bool isMatrix =
    Global::Shape::staticShape[0] == 1 && Global::Shape::staticShape[1] == 1 &&
    Global::Shape::staticShape[2] == 1;

/// The number of runs along dimension `Dim` and the first three, or 0 if it is not static.
template <typename Global, int Dim>
constexpr long staticRuns() {
  const auto &shape = Global::Shape::staticShape;
  return greater(shape[0], 0) * greater(shape[1], 0) * greater(shape[2], 0) *
         greater(shape[Dim], 0);
}

/// The tile's elements decide the size: a tensor of bytes may hold pairs of nibbles.
template <typename T, typename Global>
using MovedElement =
    std::conditional_t<elementBits<typename T::DType> == elementBits<typename Global::DType>,
                       typename Global::DType, typename T::DType>;

/// a2a3 is told the gap between runs, which it takes from the tensor's own run of `declared`.
PTOVM_INLINE long runPitch(long stride, long declared, long moved) {
  return onA5 ? stride : stride - declared + moved;
}

template <typename T, typename Global>
PTOVM_INLINE Operand stackedMatrices(const Global &tensor, const char *layout, long rows, long cols,
                                     long rowStep, long colStep) {
  using Element = MovedElement<T, Global>;
  if constexpr (isMatrix<Global>)
    return viewOf<Element>(tensor, layout, __ptovm_list(rows, cols),
                           __ptovm_list(rowStep, colStep));
  else
    return viewOf<Element>(tensor, layout,
                           __ptovm_list(tensor.template extent<0>(), tensor.template extent<1>(),
                                        tensor.template extent<2>(), rows, cols),
                           __ptovm_list(tensor.template step<0>(), tensor.template step<1>(),
                                        tensor.template step<2>(), rowStep, colStep));
}

template <typename Global>
PTOVM_INLINE long matrixCount(const Global &tensor) {
  return tensor.template extent<0>() * tensor.template extent<1>() * tensor.template extent<2>();
}

/// A tensor with more rows than the tile runs on into the bytes behind it.
template <pto::PadValue Pad, typename T, typename Global>
PTOVM_INLINE Transfer rowRuns(const T &tile, const Global &tensor, long length) {
  constexpr long capacity = greater(T::Rows, staticRuns<Global, 3>());
  const long rows = tensor.template extent<3>();
  const long pitch = runPitch(tensor.template step<3>(), tensor.template extent<4>(), length);
  return {region<T, typename T::DType, capacity, T::Cols, Pad>(tile, matrixCount(tensor) * rows,
                                                               length),
          stackedMatrices<T>(tensor, "nd", rows, length, pitch, 1)};
}

template <pto::PadValue Pad, typename T, typename Global>
PTOVM_INLINE Transfer columnRuns(const T &tile, const Global &tensor, long length) {
  constexpr long capacity = greater(T::Cols, staticRuns<Global, 4>());
  const long cols = tensor.template extent<4>();
  const long pitch = runPitch(tensor.template step<4>(), tensor.template extent<3>(), length);
  return {region<T, typename T::DType, T::Rows, capacity, Pad>(tile, length,
                                                               matrixCount(tensor) * cols),
          stackedMatrices<T>(tensor, "dn", length, cols, 1, pitch)};
}

/// One run for each column of boxes, `pitch` elements apart.
template <typename T, typename Global>
PTOVM_INLINE Transfer boxRuns(const T &tile, const Global &tensor, long pitch) {
  constexpr long width = perBlock<typename T::DType>;
  const long groups = tensor.template extent<0>(), boxes = tensor.template extent<1>();
  const long rows = tile.validRows();
  return {__ptovm_tile(__ptovm_name(&tile), T::Loc == pto::TileType::Vec ? "vec" : "mat",
                       elementWord<typename T::DType>, "nz", T::Rows, T::Cols, T::Rows, T::Cols,
                       512, "null", 0, tile.address(), rows, groups * boxes * width),
          viewOf<MovedElement<T, Global>>(
              tensor, "nz", __ptovm_list(groups, boxes, 1L, rows, width),
              __ptovm_list(tensor.template step<0>(), pitch, 0L, width, 1L))};
}

/// A transfer that keeps the layout. The tile's layout decides, and the last stride is never read.
template <bool Loads, pto::PadValue Pad, typename T, typename Global>
PTOVM_INLINE Transfer sameLayout(const T &tile, const Global &tensor) {
  if constexpr (isNd<T>) {
    return rowRuns<Pad>(tile, tensor, tile.validCols());
  } else if constexpr (isDn<T>) {
    return columnRuns<Pad>(tile, tensor, tile.validRows());
  } else {
    static_assert(isNz<T> && Global::layout == pto::Layout::NZ,
                  "a boxed tile keeps its layout only with a tensor of layout NZ");
    const long width = tensor.template extent<4>(), stride = tensor.template step<1>();
    const long declared = tensor.template extent<2>() * tensor.template extent<3>() * width;
    return boxRuns(tile, tensor,
                   Loads && T::Loc == pto::TileType::Vec
                       ? stride
                       : runPitch(stride, declared, tile.validRows() * width));
  }
}

/// A load that makes boxes. a2a3 goes by the tensor alone.
template <typename T, typename Global>
PTOVM_INLINE Transfer intoBoxes(const T &tile, const Global &tensor) {
  constexpr bool fromRows = Global::layout == pto::Layout::ND;
  static_assert(isNz<T> ? fromRows || onA5 : isZn<T> && !fromRows,
                "TLOAD turns ND into NZ and DN into ZN, and on a5 also DN into NZ");
  const long rows = onA5 && isZn<T> ? tile.validRows() : tensor.template extent<3>();
  const long cols = onA5 && isNz<T> ? tile.validCols() : tensor.template extent<4>();
  return {region(tile, rows, cols),
          viewOf<MovedElement<T, Global>>(tensor, fromRows ? "nd" : "dn", __ptovm_list(rows, cols),
                                          fromRows ? __ptovm_list(tensor.template step<3>(), 1L)
                                                   : __ptovm_list(1L, tensor.template step<4>()))};
}

/// Where the fixpipe puts `rows` x `cols` elements.
template <typename Global>
PTOVM_INLINE Operand fixpipeTarget(const Global &tensor, long rows, long cols) {
  using Element = typename Global::DType;
  using pto::Layout;
  constexpr Layout layout = Global::layout;
  const long images = tensor.template extent<0>();
  long width = tensor.template extent<4>(), boxRows = 0;
  if constexpr (layout == Layout::ND || layout == Layout::NHWC) {
    return viewOf<Element>(tensor, "nd", __ptovm_list(rows, cols),
                           __ptovm_list(tensor.template step<3>(), 1L));
  } else if constexpr (layout == Layout::NCHW || layout == Layout::NCDHW) {
    return viewOf<Element>(
        tensor, "dn", __ptovm_list(rows, cols),
        __ptovm_list(1L, tensor.template step<layout == Layout::NCHW ? 2 : 1>()));
  } else if constexpr (layout == Layout::NZ) {
    boxRows = wholeUnits(tensor.template extent<2>() * tensor.template extent<3>(), onA5 ? 16 : 1);
  } else if constexpr (layout == Layout::NC1HWC0) {
    boxRows = images * tensor.template step<1>() / tensor.template step<3>();
  } else {
    static_assert(layout == Layout::NDC1HWC0, "TSTORE cannot give an accumulator this layout");
    width = isOneOf<Element, int32_t> ? 16 : perBlock<Element>;
    boxRows = images * tensor.template step<2>() / tensor.template step<4>();
  }
  return viewOf<Element>(tensor, "nz", __ptovm_list(unitsIn(cols, width), 1L, rows, width),
                         __ptovm_list(boxRows * width, 0L, width, 1L));
}

} // namespace ptovm_kit
