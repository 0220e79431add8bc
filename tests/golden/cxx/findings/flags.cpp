// A lost half of a flag is restored with the id as the source writes it.
#include "kit.h"

__global__ AICORE void lostWait(__gm__ float *y, int rounds) {
  Row row;
  TASSIGN(row, 0);
  for (int round = 0; round < rounds; ++round) {
    TEXPANDS(row, round);
    set_flag(PIPE_V, PIPE_S, static_cast<event_t>(round % 2));
    y[round] = row.GetValue(0);
    pipe_barrier(PIPE_ALL);
  }
}

__global__ AICORE void lostSet(__gm__ float *y) {
  Row row;
  TASSIGN(row, 0);
  Span to(y);
  TEXPANDS(row, 1);
  wait_flag(PIPE_V, PIPE_MTE3, EVENT_ID1);
  TSTORE(to, row);
}

__global__ AICORE void unusedEvent(__gm__ float *y) {
  Row row;
  TASSIGN(row, 0);
  Span to(y);
  Event<Op::TEXPANDS, Op::TSTORE_VEC> filled = TEXPANDS(row, 1);
  TSTORE(to, row);
}

__global__ AICORE void heldMutex() { get_buf(PIPE_MTE2, 3, 0); }

__global__ AICORE void noPartner() {
#ifdef __DAV_VEC__
  wait_flag_dev(5);
#endif
}

// ;; run: --entry lostWait --arg rounds=3
// ;; expect-findings: flag-misuse pipe-race
// ;; run: --entry lostSet
// ;; expect-findings: deadlock
// ;; run: --entry unusedEvent
// ;; expect-findings: flag-misuse pipe-race
// ;; run: --entry heldMutex --arch a5
// ;; expect-findings: flag-misuse
// ;; run: --entry noPartner --core mixed
// ;; expect-findings: deadlock
// ;; output:
// ;; flags.cpp:9:5: error: flag PIPE_V -> PIPE_S id 0 is set, but its wait_flag is missing [flag-misuse]
// ;;     set_flag(PIPE_V, PIPE_S, static_cast<event_t>(round % 2));
// ;;     ^~~~~~~~
// ;; note: set here (rank 0, vector0, pipe v)
// ;; flags.cpp:10:20: note: the wait_flag belongs before this line
// ;;     y[round] = row.GetValue(0);
// ;;                    ^~~~~~~~
// ;; help: insert `wait_flag(PIPE_V, PIPE_S, static_cast<event_t>(round % 2));` before line 10
// ;; note: that also cures 1 finding at line 10 [pipe-race]
// ;; note: that also cures 1 finding at line 9 [flag-misuse]
// ;; note: that also cures 1 finding at line 11 [deadlock]
// ;; flags.cpp:20:3: error: no core can go on: PIPE_MTE3 of vector0 waits for flag PIPE_V -> PIPE_MTE3 id 1 [deadlock]
// ;;   wait_flag(PIPE_V, PIPE_MTE3, EVENT_ID1);
// ;;   ^~~~~~~~~
// ;; note: waits for flag PIPE_V -> PIPE_MTE3 id 1 (rank 0, vector0, pipe mte3)
// ;; help: insert `set_flag(PIPE_V, PIPE_MTE3, EVENT_ID1);` after line 19
// ;; flags.cpp:28:48: error: flag PIPE_V -> PIPE_MTE3 id 0 is set, but its wait_flag is missing [flag-misuse]
// ;;   Event<Op::TEXPANDS, Op::TSTORE_VEC> filled = TEXPANDS(row, 1);
// ;;                                                ^~~~~~~~
// ;; note: set here (rank 0, vector0, pipe v)
// ;; flags.cpp:29:3: note: the wait_flag belongs before this line
// ;;   TSTORE(to, row);
// ;;   ^~~~~~
// ;; help: insert `filled.Wait();` before line 29
// ;; note: that also cures 1 finding at line 29 [pipe-race]
// ;; note: that also cures 1 finding at line 28 [flag-misuse]
// ;; flags.cpp:32:38: error: mutex 3 is still held when the program ends [flag-misuse]
// ;; __global__ AICORE void heldMutex() { get_buf(PIPE_MTE2, 3, 0); }
// ;;                                      ^~~~~~~
// ;; note: nothing undoes this (rank 0, vector0, pipe mte2)
// ;; help: insert `rls_buf(PIPE_MTE2, 3, 0);` after line 32, or remove this get_buf if it is one too many
// ;; flags.cpp:36:3: error: no core can go on: PIPE_S of vector0 waits for cross-core flag 5 (mode 2) from the block's cube core, and 2 cores wait in all [deadlock]
// ;;   wait_flag_dev(5);
// ;;   ^~~~~~~~~~~~~
// ;; note: waits for cross-core flag 5 (mode 2) from the block's cube core (and 1 more core) (rank 0, vector0, pipe s)
// ;; flags.cpp:38:1: note: has halted (rank 0, cube0, pipe s)
// ;; }
// ;; ^
// ;; help: the block's cube core must run a `ffts_cross_core_sync` of this mode and id for each wait
