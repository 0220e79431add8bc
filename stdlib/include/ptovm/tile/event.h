// Events: pipe flags that an instruction's result sets, and that its last arguments wait for.
#pragma once

#include "op.h"

namespace pto {

/// What an instruction returns. Assigning it to an event records the event.
struct RecordEvent {};

struct EventBaseTag {};
template <typename T>
using is_event = std::is_base_of<EventBaseTag, T>;
template <typename... Types>
inline constexpr bool all_events_v = (__is_base_of(EventBaseTag, Types) && ...);

/// Hands out a pipe pair's ids in rotation, whether or not they are free, as on the card.
template <pipe_t From, pipe_t To>
class EventIdCounter {
public:
  PTOVM_INLINE static event_t PeekNextId() { return static_cast<event_t>(next_); }
  PTOVM_INLINE static void Reset() { next_ = 0; }
  PTOVM_INLINE static event_t GetNextId() {
    const event_t id = PeekNextId();
    next_ = (id + 1) & (EVENT_ID_MAX - 1);
    return id;
  }

private:
  static inline int next_ = 0;
};

template <Op SrcOp, Op DstOp, bool AutoToken = true, event_t EventID = EVENT_ID0>
struct Event : EventBaseTag {
  static constexpr Op srcOp = SrcOp, dstOp = DstOp;
  static constexpr pipe_t srcPipe = OpPipeEntry<SrcOp>::pipe, dstPipe = OpPipeEntry<DstOp>::pipe;
  static constexpr bool isSamePipe = srcPipe == dstPipe;
  static constexpr bool IsCrossCore = SrcOp == Op::TMOV_A2V
                                          ? !ptovm_kit::onA2A3 || dstPipe == PIPE_V
                                          : (SrcOp == Op::TMOV_V2M || SrcOp == Op::TEXTRACT_V2M) &&
                                                (!ptovm_kit::onA2A3 || dstPipe == PIPE_MTE1);
  static_assert(!IsCrossCore || !AutoToken, "an event between cores needs an id of its own");

  const event_t token = AutoToken ? EventIdCounter<srcPipe, dstPipe>::GetNextId() : EventID;

  PTOVM_INLINE Event() {}
  PTOVM_INLINE Event(RecordEvent) { Record(); }
  PTOVM_INLINE Event &operator=(RecordEvent) { return Record(); }

  PTOVM_INLINE Event &InitAddr(uint64_t) { return *this; }

  template <uint8_t CrossCoreId = 0xff>
  PTOVM_INLINE Event &Init() {
    return Record<CrossCoreId>();
  }

  template <uint8_t CrossCoreId = 0xff>
  PTOVM_INLINE Event &Record() {
    static_assert(!IsCrossCore || CrossCoreId != 0xff,
                  "an event between cores is recorded with its id");
    if constexpr (IsCrossCore && ptovm_kit::onA2A3) {
      ptovm_kit::issue("set_cross_core", srcPipe, 2, CrossCoreId);
    } else if constexpr (IsCrossCore) {
      ptovm_kit::issue("set_cross_core", srcPipe, 4, CrossCoreId);
      ptovm_kit::issue("set_cross_core", srcPipe, 4, CrossCoreId + 16);
    } else if constexpr (!isSamePipe) {
      set_flag(srcPipe, dstPipe, token);
    }
    return *this;
  }

  template <uint8_t CrossCoreId = 0xff>
  PTOVM_INLINE Event &Wait() {
    static_assert(!IsCrossCore || CrossCoreId != 0xff,
                  "an event between cores is awaited with its id");
    if constexpr (IsCrossCore && ptovm_kit::onA2A3)
      ptovm_kit::issue("wait_cross_core", 2, CrossCoreId);
    else if constexpr (IsCrossCore)
      ptovm_kit::issue("wait_cross_core", 4, CrossCoreId, ptovm_kit::pipeOption("pipe", srcPipe));
    else if constexpr (!isSamePipe)
      wait_flag(srcPipe, dstPipe, token);
    else if constexpr (ptovm_kit::onA2A3 || srcPipe == PIPE_MTE2 || srcPipe == PIPE_MTE3)
      pipe_barrier(srcPipe);
    return *this;
  }
};

template <typename... Events>
PTOVM_INLINE void WaitAllEvents(Events &...events) {
  (events.Wait(), ...);
}

template <typename... Events>
PTOVM_INLINE void TSYNC(Events &...events) {
  (events.Wait(), ...);
}

template <Op Operation>
PTOVM_INLINE void TSYNC() {
  pipe_barrier(OpPipeEntry<Operation>::pipe);
}

template <pipe_t From, pipe_t To>
PTOVM_INLINE void PtoSetWaitFlag(event_t setId = EVENT_ID0, event_t waitId = EVENT_ID0) {
  set_flag(From, To, setId);
  wait_flag(From, To, waitId);
}

} // namespace pto
