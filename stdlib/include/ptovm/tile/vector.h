// Vector arithmetic. Only the functions whose signatures do not follow from their rows are here.
#pragma once

#include "vector_generated.h"

namespace pto {

template <typename D, typename A, typename B, typename Tmp, typename... Events>
PTOVM_INLINE RecordEvent TADDDEQRELU(D &d, A &a, B &b, float scale, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tadddeqrelu", d, a, b, scale, ptovm_kit::scratch(tmp));
  return {};
}

template <typename D, typename A, typename... Events>
PTOVM_INLINE RecordEvent TLRELU(D &d, A &a, typename A::DType slope, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tlrelu", d, a, slope, ptovm_kit::columnsOf<D, A>());
  return {};
}

template <typename D, typename A, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCOLSUM(D &d, A &a, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tcolsum", d, a);
  return {};
}

template <typename D, typename A, typename Tmp, typename... Events, ptovm_kit::IfTile<Tmp> = 0>
PTOVM_INLINE RecordEvent TCOLSUM(D &d, A &a, Tmp &tmp, bool asTree, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tcolsum", d, a, ptovm_kit::scratch<true>(tmp),
                   ptovm_kit::switchIf("binary", asTree));
  return {};
}

template <typename D, typename A, typename... Events>
PTOVM_INLINE RecordEvent TROWEXPAND(D &d, A &a, Events &...events) {
  using T = typename A::DType;
  // The card has an instruction that turns each element of a whole vector into a block of 32 bytes.
  constexpr bool fillsBlocks =
      (sizeof(T) == 2 || sizeof(T) == 4) && D::Cols * sizeof(T) == BLOCK_BYTE_SIZE &&
      A::Numel == D::Rows && (A::isRowMajor ? A::Rows : A::Cols) == 1 && A::ValidRow == A::Rows &&
      A::ValidCol == A::Cols && D::ValidRow == D::Rows && D::ValidCol == D::Cols;
  TSYNC(events...);
  if constexpr (fillsBlocks) {
    using Column = Tile<A::Loc, T, A::Numel, 1, BLayout::ColMajor>;
    ptovm_kit::issue("trowexpand", d, Column::handle(&a, a.address(), A::Numel, 1));
  } else if constexpr (ptovm_kit::onA2A3) {
    // Even if the valid region turns out to be that case, the library does not know it.
    ptovm_kit::issue("trowexpand", d, a, ptovm_kit::word("cols", "dynamic", 0));
  } else {
    ptovm_kit::issue("trowexpand", d, a, ptovm_kit::columnsOf<A>());
  }
  return {};
}

PTOVM_INNER_NAME(TADDDEQRELU)
PTOVM_INNER_NAME(TCOLSUM)
PTOVM_INNER_NAME(TLRELU)
PTOVM_INNER_NAME(TROWEXPAND)

} // namespace pto
