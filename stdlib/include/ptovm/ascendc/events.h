// Synchronisation inside a core.
#pragma once

#include "checks.h"

// clang-format off
#define PTOVM_HARD_EVENTS(EVENT)                                                                   \
  EVENT(MTE2, MTE1) EVENT(MTE1, MTE2) EVENT(MTE1, M) EVENT(M, MTE1) EVENT(MTE2, V) EVENT(V, MTE2)  \
  EVENT(MTE3, V) EVENT(V, MTE3) EVENT(M, V) EVENT(V, M) EVENT(V, V) EVENT(MTE3, MTE1)              \
  EVENT(MTE1, MTE3) EVENT(MTE1, V) EVENT(MTE2, M) EVENT(M, MTE2) EVENT(V, MTE1) EVENT(M, FIX)      \
  EVENT(FIX, M) EVENT(MTE3, MTE2) EVENT(MTE2, MTE3) EVENT(S, V) EVENT(V, S) EVENT(S, MTE2)         \
  EVENT(MTE2, S) EVENT(S, MTE3) EVENT(MTE3, S) EVENT(MTE2, FIX) EVENT(FIX, MTE2) EVENT(FIX, S)     \
  EVENT(M, S) EVENT(FIX, MTE3) EVENT(MTE1, FIX) EVENT(FIX, MTE1) EVENT(FIX, FIX)
// clang-format on

namespace AscendC {

#define PTOVM_EVENT_NAME(from, to) from##_##to,
enum class HardEvent : long { PTOVM_HARD_EVENTS(PTOVM_EVENT_NAME) MAX };
#undef PTOVM_EVENT_NAME

enum class MemDsbT : uint8_t { ALL, DDR, UB, SEQ };
using TEventID = int8_t;
using MutexID = uint8_t;

} // namespace AscendC

namespace ptovm_asc {

struct PipePair {
  pipe_t from, to;
};

#define PTOVM_EVENT_PIPES(from, to) {PIPE_##from, PIPE_##to},
inline constexpr PipePair eventPipes[] = {PTOVM_HARD_EVENTS(PTOVM_EVENT_PIPES)};
#undef PTOVM_EVENT_PIPES
#undef PTOVM_HARD_EVENTS

template <HardEvent Event>
inline constexpr PipePair pipesOf = eventPipes[static_cast<int>(Event)];

constexpr HardEvent eventBetween(pipe_t from, pipe_t to) {
  int index = 0;
  while (HardEvent(index) != HardEvent::MAX &&
         (eventPipes[index].from != from || eventPipes[index].to != to))
    ++index;
  return HardEvent(index);
}

/// A call for the other kind of core does nothing.
template <pipe_t Pipe>
PTOVM_INLINE bool hasPipe() {
  if constexpr (Pipe == PIPE_V || (onA5 && Pipe == PIPE_MTE3))
    return __ptovm_on_vector();
  else if constexpr (Pipe == PIPE_M || Pipe == PIPE_MTE1 || Pipe == PIPE_FIX)
    return __ptovm_on_cube();
  else
    return true;
}

template <HardEvent Event>
PTOVM_INLINE bool hasEvent() {
  return hasPipe<pipesOf<Event>.from>() && hasPipe<pipesOf<Event>.to>();
}

/// A bit for each id that is reserved.
inline long reservedEvents[static_cast<int>(HardEvent::MAX)];
inline uint32_t reservedMutexes;

PTOVM_INLINE long lowestFreeId(HardEvent event) {
  const long id = __builtin_ctzl(~reservedEvents[static_cast<int>(event)]);
  require("require.flag_misuse.stop", id < 8,
          "all 8 event ids between these two pipes are taken; each AllocEventID holds one, and so "
          "does each tensor that is enqueued or freed: use fewer buffers, or call FreeAllEvent");
  return id;
}

PTOVM_INLINE long reserveId(HardEvent event) {
  const long id = lowestFreeId(event);
  reservedEvents[static_cast<int>(event)] |= 1L << id;
  return id;
}

PTOVM_INLINE void releaseId(HardEvent event, long id) {
  reservedEvents[static_cast<int>(event)] &= ~(1L << id);
}

} // namespace ptovm_asc

namespace AscendC {

template <pipe_t Pipe>
PTOVM_INLINE void PipeBarrier() {
  if (ptovm_asc::hasPipe<Pipe>())
    pipe_barrier(Pipe);
}

template <HardEvent Event>
PTOVM_INLINE void SetFlag(long eventID) {
  constexpr ptovm_asc::PipePair pipes = ptovm_asc::pipesOf<Event>;
  if constexpr (pipes.from != pipes.to)
    if (ptovm_asc::hasEvent<Event>())
      set_flag(pipes.from, pipes.to, eventID);
}

template <HardEvent Event>
PTOVM_INLINE void WaitFlag(long eventID) {
  constexpr ptovm_asc::PipePair pipes = ptovm_asc::pipesOf<Event>;
  if constexpr (pipes.from == pipes.to)
    PipeBarrier<pipes.from>();
  else if (ptovm_asc::hasEvent<Event>())
    wait_flag(pipes.from, pipes.to, eventID);
}

template <MemDsbT Domain>
PTOVM_INLINE void DataSyncBarrier() {
  dsb(static_cast<long>(Domain));
}

template <pipe_t From, pipe_t To>
class TQueSync {
public:
  PTOVM_INLINE void SetFlag(TEventID id) { set_flag(From, To, id); }
  PTOVM_INLINE void WaitFlag(TEventID id) { wait_flag(From, To, id); }
};

class Mutex {
public:
  template <pipe_t Pipe>
  PTOVM_INLINE static void Lock(MutexID id) {
    PTOVM_NEEDS_A5("Mutex");
    if (ptovm_asc::hasPipe<Pipe>())
      get_buf(Pipe, id);
  }
  template <pipe_t Pipe>
  PTOVM_INLINE static void Unlock(MutexID id) {
    PTOVM_NEEDS_A5("Mutex");
    if (ptovm_asc::hasPipe<Pipe>())
      rls_buf(Pipe, id);
  }
};

PTOVM_INLINE MutexID AllocMutexID() {
  PTOVM_NEEDS_A5("AllocMutexID");
  const int id = __builtin_ctzl(~uint64_t{ptovm_asc::reservedMutexes});
  ptovm_asc::require("require.flag_misuse.stop", id < 28,
                     "all 28 mutex ids are taken; give one back with ReleaseMutexID");
  ptovm_asc::reservedMutexes |= 1U << id;
  return id;
}

PTOVM_INLINE void ReleaseMutexID(MutexID id) {
  PTOVM_NEEDS_A5("ReleaseMutexID");
  ptovm_asc::reservedMutexes &= ~(1U << id);
}

} // namespace AscendC

namespace ptovm_asc {

/// A flag and its wait, with the id that the vendor's library would take.
template <HardEvent Event>
PTOVM_INLINE void handOver() {
  const long id = lowestFreeId(Event);
  SetFlag<Event>(id);
  WaitFlag<Event>(id);
}

} // namespace ptovm_asc
