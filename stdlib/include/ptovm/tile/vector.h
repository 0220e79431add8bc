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
  ptovm_kit::issue("tlrelu", d, a, slope, ptovm_kit::columnsIfUnlike<D, A>());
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
  TSYNC(events...);
  if constexpr (ptovm_kit::onA2A3)
    ptovm_kit::issue("trowexpand", d, a,
                     ptovm_kit::word("cols", "- dynamic",
                                     (D::ValidRow | D::ValidCol | A::ValidRow | A::ValidCol) < 0));
  else
    ptovm_kit::issue("trowexpand", d, a, ptovm_kit::word("cols", "- static", A::ValidCol > 1));
  return {};
}

PTOVM_INNER_NAME(TADDDEQRELU)
PTOVM_INNER_NAME(TCOLSUM)
PTOVM_INNER_NAME(TLRELU)
PTOVM_INNER_NAME(TROWEXPAND)

} // namespace pto
