// What a core knows of the buffers that its queues give out.
#pragma once

#include "events.h"
#include "positions.h"

namespace AscendC {

enum class TBufState : long { FREE, OCCUPIED, ENQUE, DEQUE };
/// A row of the table.
enum class TBufHandle : long { None };

PTOVM_INLINE TBufHandle operator+(TBufHandle first, long count) {
  return TBufHandle(static_cast<long>(first) + count);
}

} // namespace AscendC

namespace ptovm_asc {

/// Whole words, since the machine computes fastest with those.
struct QueueBuffer {
  long address;
  long bytes;
  long userTag;
  TBufState state;
  long producer; ///< The pipe that fills it.
  long forwardId;
  long returnId;
  /// The event of its return flag while nothing has waited for that, or else `MAX`.
  HardEvent returnEvent;
};

/// TPipe's rows come first. Each pool has rows of its own for as long as it lives.
inline constexpr long firstPipeRow = 1, pipeRows = 64, tableRows = 192;
inline QueueBuffer queueBuffers[tableRows];

PTOVM_INLINE QueueBuffer &rowOf(TBufHandle handle) {
  return queueBuffers[static_cast<long>(handle)];
}

/// `OCCUPIED` or `DEQUE`.
PTOVM_INLINE bool isHeld(TBufState state) { return (static_cast<long>(state) & 1) != 0; }

template <HardEvent Event>
PTOVM_INLINE void awaitReturnOn(QueueBuffer &buffer) {
  WaitFlag<Event>(buffer.returnId);
  releaseId(Event, buffer.returnId);
  buffer.returnEvent = HardEvent::MAX;
}

template <HardEvent... Events>
PTOVM_INLINE void awaitReturnAmong(QueueBuffer &buffer) {
  ((hasEvent<Events>() && buffer.returnEvent == Events ? awaitReturnOn<Events>(buffer) : void()),
   ...);
}

PTOVM_INLINE void awaitReturns(TBufHandle first, long count) {
  for (long index = 0; index < count; ++index)
    if (QueueBuffer &buffer = rowOf(first + index); buffer.returnEvent != HardEvent::MAX)
      awaitReturnAmong<HardEvent::V_MTE2, HardEvent::MTE3_V, HardEvent::MTE3_MTE2,
                       HardEvent::MTE1_MTE2, HardEvent::M_MTE1, HardEvent::M_MTE2, HardEvent::FIX_M,
                       HardEvent::FIX_MTE1>(buffer);
}

} // namespace ptovm_asc
