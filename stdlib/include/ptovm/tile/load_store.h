// Transfers between GM and tiles.
#pragma once

#include "conv_load.h"
#include "dma.h"
#include "scale_load.h"

namespace ptovm_kit {

template <typename T, typename Global>
PTOVM_INLINE Transfer planLoad(const T &tile, const Global &tensor) {
  using pto::PadValue;
  constexpr auto pad = PadValue(T::PadVal);
  static_assert(T::Loc == pto::TileType::Vec || T::Loc == pto::TileType::Mat,
                "TLOAD fills a Vec or a Mat tile");
  static_assert(isNd<T> ? Global::layout == pto::Layout::ND
                        : !isDn<T> || Global::layout == pto::Layout::DN,
                "a tile without boxes is loaded from a tensor of its own layout");
  if constexpr (T::Loc == pto::TileType::Vec)
    return sameLayout<true, pad>(tile, tensor);
  else if constexpr (T::isBoxedLayout && Global::layout != pto::Layout::NZ)
    return intoBoxes(tile, tensor);
  // The rest of a run's last block in L1 is always filled. On a2a3 only a single run has one.
  else if constexpr (!onA5 && isNd<T> && T::Rows == 1)
    return rowRuns<PadValue::Zero>(tile, tensor, tensor.template extent<4>());
  else if constexpr (!onA5 && isDn<T> && T::Cols == 1)
    return columnRuns<PadValue::Zero>(tile, tensor, tensor.template extent<3>());
  else
    return sameLayout < true, onA5 && pad == PadValue::Null ? PadValue::Zero : pad > (tile, tensor);
}

template <auto... Choices, typename Global, typename T, typename Scale>
PTOVM_INLINE void store(const Global &tensor, const T &tile, const Scale &scale) {
  if constexpr (T::Loc == pto::TileType::Acc) {
    issueFixpipe<Choices...>("tstore", "tstore_fp",
                             fixpipeTarget(tensor, tile.validRows(), tile.validCols()),
                             validRegion(tile), scale);
  } else {
    static_assert(isOneOf<Scale, NoScale> &&
                      chosen<pto::ReluPreMode, Choices...> == pto::ReluPreMode::NoRelu,
                  "only the store of an Acc tile can quantise or rectify");
    static_assert(Global::layout == (isNd<T>   ? pto::Layout::ND
                                     : isDn<T> ? pto::Layout::DN
                                               : pto::Layout::NZ) ||
                      T::Rows == 1 || T::Cols == 1,
                  "TSTORE keeps the layout of a Vec or a Mat tile");
    const Transfer transfer = sameLayout<false, pto::PadValue(T::PadVal)>(tile, tensor);
    issue("tstore", transfer.tensor, transfer.tile,
          word("add", "- +", chosen<pto::AtomicType, Choices...>));
  }
}

} // namespace ptovm_kit

namespace pto {

template <typename T, typename Global, typename... Events>
PTOVM_INLINE RecordEvent TLOAD(T &dst, Global &src, Events &...events) {
  static_assert(sizeof(typename T::DType) == sizeof(typename Global::DType),
                "TLOAD needs elements of one size");
  TSYNC(events...);
  // a5's library leaves this load out of the vector core's code, so it needs no guard.
  if (ptovm_kit::onA5 && T::Loc == TileType::Mat && !__ptovm_on_cube())
    return {};
  if constexpr (is_conv_tile_v<T>) {
    ptovm_kit::loadConvTile(dst, src);
  } else if constexpr (ptovm_kit::holdsScales<Global> || ptovm_kit::isBoxedRow<T>) {
    ptovm_kit::loadScales(dst, src);
  } else {
    const ptovm_kit::Transfer transfer = ptovm_kit::planLoad(dst, src);
    ptovm_kit::issue("tload", transfer.tile, transfer.tensor);
  }
  return {};
}

template <typename T, typename Global>
PTOVM_INLINE RecordEvent TPREFETCH(T &dst, Global &src) {
  ptovm_kit::issue("tprefetch", dst, src);
  return {};
}

// `Choices` are an AtomicType and then a ReluPreMode.

template <typename T, typename Global, auto... Choices, typename... Events,
          ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TSTORE(Global &dst, T &src, Events &...events) {
  TSYNC(events...);
  ptovm_kit::store<Choices...>(dst, src, ptovm_kit::NoScale());
  return {};
}

template <typename T, typename Global, auto... Choices, typename... Events>
PTOVM_INLINE RecordEvent TSTORE(Global &dst, T &src, uint64_t preQuantScalar, Events &...events) {
  TSYNC(events...);
  ptovm_kit::store<Choices...>(dst, src, preQuantScalar);
  return {};
}

template <STPhase Phase, typename T, typename Global, auto... Choices, typename... Rest>
PTOVM_INLINE RecordEvent TSTORE(Global &dst, T &src, Rest &&...rest) {
  return TSTORE<T, Global, Choices..., Phase>(dst, src, rest...);
}

template <typename T, typename Global, typename Table, auto... Choices, typename... Events>
PTOVM_INLINE RecordEvent TSTORE_FP(Global &dst, T &src, Table &fp, Events &...events) {
  TSYNC(events...);
  ptovm_kit::store<Choices...>(dst, src, fp);
  return {};
}

template <typename T, typename Global>
PTOVM_INLINE void TLOAD_IMPL(T &dst, Global &src) {
  TLOAD(dst, src);
}

template <typename T, typename Global, auto... Choices>
PTOVM_INLINE void TSTORE_IMPL(Global &dst, T &src) {
  TSTORE<T, Global, Choices...>(dst, src);
}

} // namespace pto
