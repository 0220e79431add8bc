// Transfers between GM and tiles.
#pragma once

#include "conv_load.h"
#include "dma.h"
#include "scale_load.h"

namespace ptovm_kit {

template <auto... Choices, typename T, typename Global>
PTOVM_INLINE void load(const T &tile, const Global &tensor) {
  using pto::Layout;
  constexpr Layout from = Global::layout;
  static_assert(T::Loc == pto::TileType::Vec || T::Loc == pto::TileType::Mat,
                "TLOAD fills a Vec or a Mat tile");
  static_assert(isNd<T> ? from == Layout::ND : !isDn<T> || from == Layout::DN,
                "a tile without boxes is loaded from a tensor of its own layout");
  static_assert(!T::isBoxedLayout || (isNz<T> && from == Layout::NZ) ||
                    (T::Loc == pto::TileType::Mat &&
                     (isNz<T> ? from == Layout::ND || onA5 : isZn<T> && from == Layout::DN)),
                "TLOAD keeps NZ, and into a Mat tile turns ND into NZ and DN into ZN, and on a5 "
                "also DN into NZ");
  issue("tload", movedTile(tile), movedView<T>(tensor), lenientOption<true, T, Global>(),
        l2Option(bypassesL2<Choices...>));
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
    issue("tstore", movedView<T>(tensor),
          isBoxedRow<T> && T::Loc == pto::TileType::Vec ? operand(tile) : movedTile(tile),
          lenientOption<false, T, Global>(),
          word("add", "- +", chosen<pto::AtomicType, Choices...>),
          l2Option(bypassesL2<Choices...>));
  }
}

} // namespace ptovm_kit

namespace pto {

template <TLoadL2Hint Hint, typename T, typename Global, typename... Events>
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
    ptovm_kit::load<Hint>(dst, src);
  }
  return {};
}

template <typename T, typename Global, typename... Events>
PTOVM_INLINE RecordEvent TLOAD(T &dst, Global &src, Events &...events) {
  return TLOAD<TLoadL2Hint::NormalFirstVictim>(dst, src, events...);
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

template <TStoreL2Hint Hint, auto... Choices, typename T, typename Global, typename... Rest>
PTOVM_INLINE RecordEvent TSTORE(Global &dst, T &src, Rest &&...rest) {
  return TSTORE<T, Global, Choices..., Hint>(dst, src, rest...);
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
