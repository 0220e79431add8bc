// Double buffering in a class. The scalar unit waits in each round, so a run that lacks the first
// tokens never reaches the second slot.
#include "../findings/kit.h"

template <pipe_t From, pipe_t To>
AICORE void await() {
  wait_flag(From, To, EVENT_ID0);
}

class Stream {
public:
  AICORE void run(__gm__ float *x, int rounds) {
#if LOST != 1
    for (const event_t id : ids_)
      set_flag(PIPE_V, PIPE_MTE2, id);
#endif
    for (int round = 0; round < rounds; ++round) {
      step(Span(x + 8 * round));
      slot_ = 1 - slot_;
    }
    for (const event_t id : ids_)
      wait_flag(PIPE_V, PIPE_MTE2, id);
  }

private:
  AICORE void step(Span span) {
    Row row;
    TASSIGN(row, 32 * slot_);
#if LOST != 2
    wait_flag(PIPE_V, PIPE_MTE2, ids_[slot_]);
#endif
    TLOAD(row, span);
    PtoSetWaitFlag<PIPE_MTE2, PIPE_V>();
    TABS(row, row);
    set_flag(PIPE_V, PIPE_MTE2, ids_[slot_]);
    PtoSetWaitFlag<PIPE_V, PIPE_S>();
  }

  event_t ids_[2] = {EVENT_ID0, EVENT_ID1};
  int slot_ = 0;
};

__global__ AICORE void stream(__gm__ float *x, int rounds) {
  Stream().run(x, rounds);
#if LOST != 3
  set_flag(PIPE_MTE3, PIPE_S, EVENT_ID0);
#endif
  await<PIPE_MTE3, PIPE_S>();
  set_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
  await<PIPE_V, PIPE_MTE3>();
}

// ;; fix: --arg rounds=5 --allow input -D LOST=1
// ;; expect-line: +    set_flag(PIPE_V, PIPE_MTE2, EVENT_ID0);
// ;; expect-line: +    set_flag(PIPE_V, PIPE_MTE2, EVENT_ID1);
// ;; fix: --arg rounds=5 --allow input -D LOST=2
// ;; expect-line: +    wait_flag(PIPE_V, PIPE_MTE2, static_cast<event_t>(slot_));
// ;; fix: --arg rounds=5 --allow input -D LOST=3
// ;; expect-line: +  set_flag(PIPE_MTE3, PIPE_S, EVENT_ID0);
