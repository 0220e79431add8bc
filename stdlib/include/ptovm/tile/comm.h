// Transfers and signals between ranks.
#pragma once

#include "async.h"
#include "collectives.h"

namespace ptovm_kit {

/// The source alone says how much moves. The destination gives its address and strides.
template <typename Dst, typename Src>
PTOVM_INLINE Operand destinationView(Dst &dst, Src &src) {
  static_assert(Dst::layout == Src::layout, "both sides of a transfer need one layout");
  return __ptovm_view(
      __ptovm_name(&dst), elementWord<typename Dst::DType>, "nd", dst.data(),
      __ptovm_list(src.template extent<0>(), src.template extent<1>(), src.template extent<2>(),
                   src.template extent<3>(), src.template extent<4>()),
      __ptovm_list(dst.template step<0>(), dst.template step<1>(), dst.template step<2>(),
                   dst.template step<3>(), dst.template step<4>()));
}

template <bool IsPut, typename Dst, typename Src, typename Stage, typename... Pong>
PTOVM_INLINE pto::RecordEvent transfer(Dst &dst, Src &src, bool adds, Stage &stage, Pong &...pong) {
  const Chunks chunks(src, stage);
  issue(IsPut ? "tput" : "tget", destinationView(dst, src), src.asOperand("nd"), stage, pong...,
        switchIf("add", adds), columnsOf<Stage>());
  chunks.leaveInTurn(stage, pong...);
  return {};
}

template <typename Comparison>
PTOVM_INLINE Operand signalComparison(Comparison comparison) {
  return word("cmp", "eq ne gt ge lt le", comparison);
}

} // namespace ptovm_kit

namespace pto::comm {

enum class NotifyOp : uint8_t { AtomicAdd, Set };
enum class WaitCmp : uint8_t { EQ, NE, GT, GE, LT, LE };

template <typename T, typename ShapeType, typename StrideType, Layout Kind = Layout::ND>
using GlobalSignal = GlobalTensor<T, ShapeType, StrideType, Kind>;
using Signal = GlobalSignal<int32_t, Shape<1, 1, 1, 1, 1>, Stride<1, 1, 1, 1, 1>>;

template <int Rows, int Cols>
struct Signal2D : GlobalSignal<int32_t, Shape<1, 1, 1, Rows, Cols>, Stride<1, 1, 1, DYNAMIC, 1>> {
  PTOVM_INLINE Signal2D(int32_t *first, int pitch = Cols)
      : Signal2D::GlobalTensor(first, {}, pitch) {}
};

template <AtomicType Atomic = AtomicType::AtomicNone, typename Dst, typename Src, typename Stage,
          typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TPUT(Dst &dst, Src &src, Stage &stage, Events &...events) {
  TSYNC(events...);
  return ptovm_kit::transfer<true>(dst, src, Atomic == AtomicType::AtomicAdd, stage);
}

template <typename Dst, typename Src, typename Stage, typename... Events>
PTOVM_INLINE RecordEvent TPUT(Dst &dst, Src &src, Stage &stage, AtomicType atomic,
                              Events &...events) {
  TSYNC(events...);
  return ptovm_kit::transfer<true>(dst, src, atomic == AtomicType::AtomicAdd, stage);
}

template <AtomicType Atomic = AtomicType::AtomicNone, typename Dst, typename Src, typename Stage,
          typename... Events>
PTOVM_INLINE RecordEvent TPUT(Dst &dst, Src &src, Stage &ping, Stage &pong, Events &...events) {
  TSYNC(events...);
  return ptovm_kit::transfer<true>(dst, src, Atomic == AtomicType::AtomicAdd, ping, pong);
}

template <typename Dst, typename Src, typename Stage, typename... Events,
          ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TGET(Dst &dst, Src &src, Stage &stage, Events &...events) {
  TSYNC(events...);
  return ptovm_kit::transfer<false>(dst, src, false, stage);
}

template <typename Dst, typename Src, typename Stage, typename... Events>
PTOVM_INLINE RecordEvent TGET(Dst &dst, Src &src, Stage &ping, Stage &pong, Events &...events) {
  TSYNC(events...);
  return ptovm_kit::transfer<false>(dst, src, false, ping, pong);
}

template <typename Signals, typename... Events>
PTOVM_INLINE void TNOTIFY(Signals &signal, int32_t value, NotifyOp op, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tnotify", ptovm_kit::word("op", "add set", op), signal, value);
}

template <typename Signals, typename... Events>
PTOVM_INLINE void TWAIT(Signals &signals, int32_t value, WaitCmp comparison, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("twait", ptovm_kit::signalComparison(comparison), signals, value);
}

template <typename Signals, typename... Events>
PTOVM_INLINE bool TTEST(Signals &signals, int32_t value, WaitCmp comparison, Events &...events) {
  TSYNC(events...);
  const ptovm_kit::Operand passed = __ptovm_out();
  ptovm_kit::issue("ttest", ptovm_kit::signalComparison(comparison), passed, signals, value);
  return ptovm_kit::valueOf<bool>(passed);
}

} // namespace pto::comm
