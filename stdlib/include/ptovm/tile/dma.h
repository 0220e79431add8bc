// The tensors of loads and stores, as the views that the machine's instructions take.
#pragma once

#include "transfer_kit.h"

namespace ptovm_kit {

template <typename Global>
inline constexpr bool isMatrix =
    Global::Shape::staticShape[0] == 1 && Global::Shape::staticShape[1] == 1 &&
    Global::Shape::staticShape[2] == 1;

/// The tile's elements decide the size: a tensor of bytes may hold pairs of nibbles.
template <typename T, typename Global>
using MovedElement =
    std::conditional_t<elementBits<typename T::DType> == elementBits<typename Global::DType>,
                       typename Global::DType, typename T::DType>;

/// The tensor as it is declared. Only the length of a box's row is the tile's.
template <typename Element, typename Global>
PTOVM_INLINE Operand declaredView(const Global &tensor, long boxWidth) {
  constexpr bool isBoxed = Global::layout == pto::Layout::NZ;
  constexpr const char *layout = isBoxed ? "nz" : Global::layout == pto::Layout::DN ? "dn" : "nd";
  const long rows = tensor.template extent<3>(), cols = tensor.template extent<4>();
  const long rowStep = tensor.template step<3>(), colStep = tensor.template step<4>();
  if constexpr (isMatrix<Global> && !isBoxed)
    return viewOf<Element>(tensor, layout, __ptovm_list(rows, cols),
                           __ptovm_list(rowStep, colStep));
  const bool isRecut = isBoxed && cols != boxWidth;
  return viewOf<Element>(tensor, layout,
                         __ptovm_list(tensor.template extent<0>(), tensor.template extent<1>(),
                                      tensor.template extent<2>(), rows, isRecut ? boxWidth : cols),
                         __ptovm_list(tensor.template step<0>(), tensor.template step<1>(),
                                      isRecut ? rows * boxWidth : tensor.template step<2>(),
                                      isRecut ? boxWidth : rowStep, colStep));
}

/// The vendor's own tests rely on how the library takes such tensors, whatever they declare.
template <bool Loads, typename T, typename Global>
PTOVM_INLINE Operand lenientOption() {
  constexpr long cols = Global::Shape::staticShape[4];
  constexpr bool hasNoGaps = isNd<T> && cols > 0 && Global::Stride::staticStride[3] == cols &&
                             Global::Stride::staticStride[4] == 1;
  return word("lenient", "- +",
              T::Loc == pto::TileType::Vec &&
                  ((!onA5 && hasNoGaps) || (Loads && isDn<T> && cols == 1)));
}

/// For a Vec or a Mat tile.
template <typename T, typename Global>
PTOVM_INLINE Operand movedView(const Global &tensor) {
  return declaredView<MovedElement<T, Global>>(tensor, perBlock<typename T::DType>);
}

/// Between GM and a tile, boxes are always 32 bytes wide.
template <typename T>
PTOVM_INLINE Operand movedTile(const T &tile) {
  if constexpr (isNz<T> && T::SFractalSize != 512)
    return pto::Tile<T::Loc, typename T::DType, T::Rows, T::Cols, T::BFractal, T::Rows, T::Cols,
                     T::SFractal>::handle(&tile, tile.address(), tile.validRows(),
                                          tile.validCols());
  else
    return validRegion(tile);
}

/// Where the fixpipe puts `rows` x `cols` elements.
template <typename Global>
PTOVM_INLINE Operand fixpipeTarget(const Global &tensor, long rows, long cols) {
  using Element = typename Global::DType;
  using pto::Layout;
  constexpr Layout layout = Global::layout;
  const long images = tensor.template extent<0>();
  long width = tensor.template extent<4>(), boxRows = 0;
  if constexpr (layout == Layout::ND || layout == Layout::NZ) {
    return declaredView<Element>(tensor, width);
  } else if constexpr (layout == Layout::NHWC) {
    return viewOf<Element>(tensor, "nd", __ptovm_list(rows, cols),
                           __ptovm_list(tensor.template step<3>(), 1L));
  } else if constexpr (layout == Layout::NCHW || layout == Layout::NCDHW) {
    return viewOf<Element>(
        tensor, "dn", __ptovm_list(rows, cols),
        __ptovm_list(1L, tensor.template step<layout == Layout::NCHW ? 2 : 1>()));
  } else if constexpr (layout == Layout::NC1HWC0) {
    boxRows = images * tensor.template step<1>() / tensor.template step<3>();
  } else {
    static_assert(layout == Layout::NDC1HWC0, "TSTORE cannot give an accumulator this layout");
    width = isOneOf<Element, int32_t> ? 16 : perBlock<Element>;
    boxRows = images * tensor.template step<2>() / tensor.template step<4>();
  }
  return viewOf<Element>(tensor, "nz", __ptovm_list(unitsIn(cols, width), 1L, boxRows, width),
                         __ptovm_list(boxRows * width, 0L, width, 1L));
}

} // namespace ptovm_kit
