// Each line of a double-buffered loop that can be lost is put back, with its id.
#include "../findings/kit.h"

__global__ AICORE void stream(__gm__ float *x, int rounds) {
  Row rows[2];
  for (int slot = 0; slot < 2; ++slot) {
    TASSIGN(rows[slot], 32 * slot);
#if LOST != 1
    set_flag(PIPE_MTE3, PIPE_MTE2, (event_t)slot);
#endif
  }
  for (int round = get_block_idx(); round < rounds; ++round) {
    const event_t id = static_cast<event_t>(round % 2);
    Span span(x + 8 * round);
#if LOST != 2
    wait_flag(PIPE_MTE3, PIPE_MTE2, id);
#endif
    TLOAD(rows[id], span);
#if LOST != 3
    set_flag(PIPE_MTE2, PIPE_MTE3, id);
#endif
#if LOST != 4
    wait_flag(PIPE_MTE2, PIPE_MTE3, id);
#endif
    TSTORE(span, rows[id]);
#if LOST != 5
    set_flag(PIPE_MTE3, PIPE_MTE2, id);
#endif
  }
#if LOST != 6
  wait_flag(PIPE_MTE3, PIPE_MTE2, EVENT_ID0);
#endif
  wait_flag(PIPE_MTE3, PIPE_MTE2, EVENT_ID1);
}

// ;; fix: --blocks 1 --arg rounds=5 --allow input -D LOST=1
// ;; fix: --blocks 1 --arg rounds=5 --allow input -D LOST=2
// ;; fix: --blocks 1 --arg rounds=5 --allow input -D LOST=3
// ;; fix: --blocks 1 --arg rounds=5 --allow input -D LOST=4
// ;; fix: --blocks 1 --arg rounds=5 --allow input -D LOST=5
// ;; fix: --blocks 1 --arg rounds=5 --allow input -D LOST=6
// ;; output:
// ;; --- halves.cpp
// ;; +++ halves.cpp
// ;; @@ -9,6 +9,8 @@
// ;;      set_flag(PIPE_MTE3, PIPE_MTE2, (event_t)slot);
// ;;  #endif
// ;;    }
// ;; +  set_flag(PIPE_MTE3, PIPE_MTE2, EVENT_ID0);
// ;; +  set_flag(PIPE_MTE3, PIPE_MTE2, EVENT_ID1);
// ;;    for (int round = get_block_idx(); round < rounds; ++round) {
// ;;      const event_t id = static_cast<event_t>(round % 2);
// ;;      Span span(x + 8 * round);
// ;; --- halves.cpp
// ;; +++ halves.cpp
// ;; @@ -15,6 +15,7 @@
// ;;  #if LOST != 2
// ;;      wait_flag(PIPE_MTE3, PIPE_MTE2, id);
// ;;  #endif
// ;; +    wait_flag(PIPE_MTE3, PIPE_MTE2, id);
// ;;      TLOAD(rows[id], span);
// ;;  #if LOST != 3
// ;;      set_flag(PIPE_MTE2, PIPE_MTE3, id);
// ;; --- halves.cpp
// ;; +++ halves.cpp
// ;; @@ -16,6 +16,7 @@
// ;;      wait_flag(PIPE_MTE3, PIPE_MTE2, id);
// ;;  #endif
// ;;      TLOAD(rows[id], span);
// ;; +    set_flag(PIPE_MTE2, PIPE_MTE3, id);
// ;;  #if LOST != 3
// ;;      set_flag(PIPE_MTE2, PIPE_MTE3, id);
// ;;  #endif
// ;; --- halves.cpp
// ;; +++ halves.cpp
// ;; @@ -22,6 +22,7 @@
// ;;  #if LOST != 4
// ;;      wait_flag(PIPE_MTE2, PIPE_MTE3, id);
// ;;  #endif
// ;; +    wait_flag(PIPE_MTE2, PIPE_MTE3, id);
// ;;      TSTORE(span, rows[id]);
// ;;  #if LOST != 5
// ;;      set_flag(PIPE_MTE3, PIPE_MTE2, id);
// ;; --- halves.cpp
// ;; +++ halves.cpp
// ;; @@ -23,6 +23,7 @@
// ;;      wait_flag(PIPE_MTE2, PIPE_MTE3, id);
// ;;  #endif
// ;;      TSTORE(span, rows[id]);
// ;; +    set_flag(PIPE_MTE3, PIPE_MTE2, id);
// ;;  #if LOST != 5
// ;;      set_flag(PIPE_MTE3, PIPE_MTE2, id);
// ;;  #endif
// ;; --- halves.cpp
// ;; +++ halves.cpp
// ;; @@ -30,6 +30,7 @@
// ;;  #if LOST != 6
// ;;    wait_flag(PIPE_MTE3, PIPE_MTE2, EVENT_ID0);
// ;;  #endif
// ;; +  wait_flag(PIPE_MTE3, PIPE_MTE2, EVENT_ID0);
// ;;    wait_flag(PIPE_MTE3, PIPE_MTE2, EVENT_ID1);
// ;;  }
// ;;
