// Flags, barriers and buffer mutexes between the pipes of one core.
#pragma once

#include "operands.h"

enum event_t : int {
  EVENT_ID0,
  EVENT_ID1,
  EVENT_ID2,
  EVENT_ID3,
  EVENT_ID4,
  EVENT_ID5,
  EVENT_ID6,
  EVENT_ID7
};

PTOVM_INLINE void set_flag(pipe_t from, pipe_t to, long id) {
  __ptovm_do("set_flag", ptovm_kit::operand(from), ptovm_kit::operand(to), __ptovm_int(id));
}

PTOVM_INLINE void wait_flag(pipe_t from, pipe_t to, long id) {
  __ptovm_do("wait_flag", ptovm_kit::operand(from), ptovm_kit::operand(to), __ptovm_int(id));
}

PTOVM_INLINE void pipe_barrier(pipe_t pipe) {
  __ptovm_do("pipe_barrier", ptovm_kit::operand(pipe));
}

PTOVM_INLINE void get_buf(pipe_t pipe, long id, bool nonblocking = false) {
  __ptovm_do("get_buf", ptovm_kit::operand(pipe), __ptovm_int(id),
             __ptovm_word("mode", "- nonblocking", nonblocking));
}

PTOVM_INLINE void rls_buf(pipe_t pipe, long id, bool nonblocking = false) {
  __ptovm_do("rls_buf", ptovm_kit::operand(pipe), __ptovm_int(id),
             __ptovm_word("mode", "- nonblocking", nonblocking));
}
