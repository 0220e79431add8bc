// Giving tiles and tensors their addresses. No instruction is issued until one is used.
#pragma once

#include "event.h"
#include "global_tensor.h"
#include "tile_traits.h"

namespace pto {

template <typename T, typename Address>
PTOVM_INLINE void TASSIGN(T &object, Address address) {
  if constexpr (is_tile_data_v<T> || is_conv_tile_v<T>) {
    static_assert(!std::is_pointer_v<Address>, "the address of a tile is an integer");
    object.data() = (typename T::TileDType) static_cast<uintptr_t>(address);
  } else {
    object.SetAddr(address);
  }
}

template <size_t Address, typename T>
PTOVM_INLINE void TASSIGN(T &tile) {
  TASSIGN(tile, Address);
}

template <typename T, typename Address>
PTOVM_INLINE void TASSIGN_IMPL(T &object, Address address) {
  TASSIGN(object, address);
}

template <typename Dst, typename Src, typename... Events>
PTOVM_INLINE RecordEvent TRESHAPE(Dst &dst, Src &src, Events &...events) {
  static_assert(Dst::Loc == Src::Loc, "TRESHAPE cannot change the buffer");
  static_assert(Dst::Numel * sizeof(typename Dst::DType) ==
                    Src::Numel * sizeof(typename Src::DType),
                "TRESHAPE cannot change the number of bytes");
  TSYNC(events...);
  TASSIGN(dst, src.address());
  return {};
}

template <typename Dst, typename Src, typename... Events>
PTOVM_INLINE RecordEvent TSUBVIEW(Dst &dst, Src &src, uint16_t row, uint16_t col,
                                  Events &...events) {
  static_assert(Dst::Loc == Src::Loc, "TSUBVIEW cannot change the buffer");
  TSYNC(events...);
  TASSIGN(dst, src.address() +
                   (row * Src::RowStride + col * Src::ColStride) * sizeof(typename Src::DType));
  return {};
}

} // namespace pto
