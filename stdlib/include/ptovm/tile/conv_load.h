// Loads of convolution tiles. Each point of a tile is one block of 32 bytes of channels.
#pragma once

#include "conv_tile.h"

namespace ptovm_kit {

/// One dimension of a tensor.
struct Span {
  long count;
  long step;
};

template <int Dim, typename Global>
PTOVM_INLINE Span spanOf(const Global &tensor) {
  return {tensor.template extent<Dim>(), tensor.template step<Dim>()};
}

/// Three dimensions of lines, each of which is `points` adjacent blocks in the tensor too.
template <typename T, typename Global>
PTOVM_INLINE void loadLines(const T &tile, long firstBlock, const Global &tensor, long offset,
                            Span outer, Span middle, Span inner, long points) {
  constexpr long width = perBlock<typename T::DType>;
  issue("tload.strided", tile.blocks(firstBlock, outer.count * middle.count * inner.count * points),
        viewOf<typename Global::DType>(
            tensor, "nd", __ptovm_list(outer.count, middle.count, inner.count, points, width),
            __ptovm_list(outer.step, middle.step, inner.step, width, 1L), offset));
}

template <typename T, typename Global>
PTOVM_INLINE void loadBlockedChannels(const T &tile, const Global &tensor) {
  static_assert(T::layout == Global::layout, "TLOAD cannot change between these layouts");
  const long first = tile.GetShape(0), second = tile.GetShape(1), third = tile.GetShape(2),
             fourth = tile.GetShape(3);
  if constexpr (T::layout == pto::Layout::NDC1HWC0) {
    const long points = tile.GetShape(4);
    for (long image = 0; image < first; ++image)
      loadLines(tile, image * second * third * fourth * points, tensor,
                image * tensor.template step<0>(), {second, tensor.template step<1>()},
                {third, tensor.template step<2>()}, {fourth, tensor.template step<3>()}, points);
  } else if constexpr (T::layout != pto::Layout::NC1HWC0 && T::totalDimCount == 4) {
    loadLines(tile, 0, tensor, 0, {1, 0}, {1, 0}, {first, tensor.template step<1>()},
              second * third);
  } else {
    loadLines(tile, 0, tensor, 0, {first, tensor.template step<0>()},
              {second, tensor.template step<1>()}, {third, tensor.template step<2>()}, fourth);
  }
}

/// Cuts the channels into blocks, each a plane of `height` x `width` points in the tile.
template <typename T, typename Global>
PTOVM_INLINE void loadPlanes(const T &tile, long firstBlock, long height, long width,
                             const Global &tensor, long offset, Span channels, Span lines,
                             Span points) {
  constexpr long perPlane = perBlock<typename T::DType>;
  const long linesAtOnce = points.count == width ? lines.count : 1;
  for (long plane = 0; plane * perPlane < channels.count; ++plane) {
    const long count = lesser(perPlane, channels.count - plane * perPlane);
    for (long line = 0; line < lines.count; line += linesAtOnce)
      issue("tload.strided",
            tile.blocks(firstBlock + (plane * height + line) * width, linesAtOnce * points.count,
                        count),
            viewOf<typename Global::DType>(
                tensor, "nd", __ptovm_list(linesAtOnce, points.count, count),
                __ptovm_list(lines.step, points.step, channels.step),
                offset + plane * perPlane * channels.step + line * lines.step));
  }
}

template <typename T, typename Global>
PTOVM_INLINE void loadFeatureMap(const T &tile, const Global &tensor) {
  constexpr int last = T::layout == pto::Layout::NDC1HWC0 ? 4 : 3;
  const long height = tile.GetShape(last - 1), width = tile.GetShape(last);
  const long blocks = tile.GetShape(last - 2) * height * width;
  const Span columns{tensor.template extent<4>(), 1};
  for (long image = 0; image < tile.GetShape(0); ++image) {
    if constexpr (Global::layout == pto::Layout::NHWC)
      loadPlanes(tile, image * blocks, height, width, tensor, image * tensor.template step<1>(),
                 columns, spanOf<2>(tensor), spanOf<3>(tensor));
    else if constexpr (Global::layout == pto::Layout::NCHW)
      loadPlanes(tile, image * blocks, height, width, tensor, image * tensor.template step<1>(),
                 spanOf<2>(tensor), spanOf<3>(tensor), columns);
    else
      for (long depth = 0; depth < tensor.template extent<2>(); ++depth)
        loadPlanes(tile, (image * tile.GetShape(1) + depth) * blocks, height, width, tensor,
                   image * tensor.template step<0>() + depth * tensor.template step<2>(),
                   spanOf<1>(tensor), spanOf<3>(tensor), columns);
  }
}

/// In a filter the taps are the lines, and the output channels the points.
template <typename T, typename Global>
PTOVM_INLINE void loadFilter(const T &tile, const Global &tensor) {
  constexpr int first = Global::layout == pto::Layout::NCHW ? 1 : 0;
  const Span channels = spanOf<first + 1>(tensor);
  const long taps = tensor.template step<2>() * (first == 0 ? tensor.template extent<2>() : 1);
  loadPlanes(tile, 0, tile.GetShape(0) / unitsIn(channels.count, perBlock<typename T::DType>),
             tile.GetShape(1) * tile.GetShape(2), tensor, 0, channels, {taps, 1},
             spanOf<first>(tensor));
}

template <typename T, typename Global>
PTOVM_INLINE void loadConvTile(const T &tile, const Global &tensor) {
  using pto::Layout;
  constexpr Layout from = Global::layout;
  if constexpr (!onA5 || (from != Layout::NHWC && from != Layout::NCHW && from != Layout::NCDHW))
    loadBlockedChannels(tile, tensor);
  else if constexpr (T::layout == Layout::FRACTAL_Z || T::layout == Layout::FRACTAL_Z_3D)
    loadFilter(tile, tensor);
  else
    loadFeatureMap(tile, tensor);
}

} // namespace ptovm_kit
