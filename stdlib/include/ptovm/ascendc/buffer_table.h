// What a core knows of the buffers that its queues give out.
#pragma once

#include "events.h"
#include "positions.h"

namespace AscendC {

enum class TBufState : uint8_t { FREE, OCCUPIED, ENQUE, DEQUE };
/// A row of the table.
enum class TBufHandle : long { None };

PTOVM_INLINE TBufHandle operator+(TBufHandle first, long count) {
  return TBufHandle(static_cast<long>(first) + count);
}

} // namespace AscendC

namespace ptovm_asc {

struct QueueBuffer {
  int32_t address;
  int32_t bytes;
  int32_t userTag;
  TBufState state;
  uint8_t producer; ///< The pipe that fills it.
  uint8_t forwardId;
  uint8_t returnId;
  HardEvent returnEvent;
  bool isReturning; ///< Its return flag is set, and nothing has waited for it.
};

/// TPipe's rows come first. Each pool has rows of its own for as long as it lives.
inline constexpr long firstPipeRow = 1, pipeRows = 64, tableRows = 256;
inline QueueBuffer queueBuffers[tableRows];

PTOVM_INLINE QueueBuffer &rowOf(TBufHandle handle) {
  return queueBuffers[static_cast<long>(handle)];
}

template <HardEvent Event>
PTOVM_INLINE void awaitReturnOn(QueueBuffer &buffer) {
  WaitFlag<Event>(buffer.returnId);
  releaseId(Event, buffer.returnId);
  buffer.isReturning = false;
}

template <HardEvent... Events>
PTOVM_INLINE void awaitReturnAmong(QueueBuffer &buffer) {
  ((hasEvent<Events>() && buffer.returnEvent == Events ? awaitReturnOn<Events>(buffer) : void()),
   ...);
}

PTOVM_INLINE void awaitReturns(TBufHandle first, long count) {
  using E = HardEvent;
  for (long index = 0; index < count; ++index)
    if (QueueBuffer &buffer = rowOf(first + index); buffer.isReturning)
      awaitReturnAmong<E::V_MTE2, E::MTE3_V, E::MTE3_MTE2, E::MTE1_MTE2, E::M_MTE1, E::M_MTE2,
                       E::FIX_M, E::FIX_MTE1>(buffer);
}

} // namespace ptovm_asc
