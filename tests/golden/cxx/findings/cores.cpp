// Faults between cores and between ranks.
#include "kit.h"

__global__ AICORE void sameRow(__gm__ float *y) {
  Row row;
  TASSIGN(row, 0);
  Span to(y);
  TEXPANDS(row, get_block_idx());
  PtoSetWaitFlag<PIPE_V, PIPE_MTE3>();
  TSTORE(to, row);
}

__global__ AICORE void sameLine(__gm__ int32_t *counts) { counts[get_block_idx()] = 1; }

__global__ AICORE void stalePoll(volatile __gm__ int32_t *ready) {
  if (get_block_idx() == 1)
    st_dev(1, ready, 0);
  else
    while (*ready == 0) {
    }
}

__global__ AICORE void unheard(__gm__ int32_t *bell) {
  comm::Signal own(bell);
  comm::TWAIT(own, 1, comm::WaitCmp::GE);
}

__global__ AICORE void unfenced(__gm__ float *window, __gm__ uint64_t *windows, int rank) {
  Row row;
  TASSIGN(row, 0);
  __gm__ float *second = reinterpret_cast<__gm__ float *>(windows[1]);
  Span inbox(second + 16);
  comm::Signal bell(reinterpret_cast<__gm__ int32_t *>(second));
  if (rank == 0) {
    TEXPANDS(row, 1);
    PtoSetWaitFlag<PIPE_V, PIPE_MTE3>();
    TSTORE(inbox, row);
    pipe_barrier(PIPE_ALL);
    comm::TNOTIFY(bell, 1, comm::NotifyOp::AtomicAdd);
  } else {
    comm::TWAIT(bell, 1, comm::WaitCmp::GE);
    TLOAD(row, inbox);
  }
}

// ;; run: --entry sameRow --blocks 2
// ;; expect-findings: core-race
// ;; run: --entry sameLine --blocks 2
// ;; expect-findings: line-clobber
// ;; run: --entry stalePoll --blocks 2
// ;; expect-findings: deadlock stale-read
// ;; run: --entry unheard
// ;; expect-findings: deadlock
// ;; run: --entry unfenced --ranks 2 --arg rank=%rank --in windows=&window
// ;; expect-findings: missing-remote-dsb
// ;; output:
// ;; cores.cpp:10:3: error: vector0 writes y[0:8] and vector1 writes it, in no fixed order [core-race]
// ;;   TSTORE(to, row);
// ;;   ^~~~~~
// ;; note: writes y[0:8] (rank 0, vector1, pipe mte3)
// ;; cores.cpp:10:3: note: writes y[0:8] (rank 0, vector0, pipe mte3)
// ;;   TSTORE(to, row);
// ;;   ^~~~~~
// ;; help: have one core signal the other: `ffts_cross_core_sync` and `wait_flag_dev`, `SYNCALL`, or a flag in GM that the other polls
// ;; cores.cpp:13:83: error: the write-back of vector0's line can put older bytes over counts[1], which vector1 writes [line-clobber]
// ;; __global__ AICORE void sameLine(__gm__ int32_t *counts) { counts[get_block_idx()] = 1; }
// ;;                                                                                   ^
// ;; note: writes counts[1] (rank 0, vector1, pipe s)
// ;; cores.cpp:13:83: note: writes counts[0], and fills and dirties its line (rank 0, vector0, pipe s)
// ;; __global__ AICORE void sameLine(__gm__ int32_t *counts) { counts[get_block_idx()] = 1; }
// ;;                                                                                   ^
// ;; cores.cpp:13:88: note: the flush at exit writes back all 64 bytes (rank 0, vector0, pipe s)
// ;; __global__ AICORE void sameLine(__gm__ int32_t *counts) { counts[get_block_idx()] = 1; }
// ;;                                                                                        ^
// ;; help: give each core its own 64-byte line, or write with `st_dev`
// ;; cores.cpp:19:12: error: vector0 polls ready[0] but never refreshes its line, so it may never see the write [stale-read]
// ;;     while (*ready == 0) {
// ;;            ^
// ;; note: polls ready[0] through the cache (rank 0, vector0, pipe s)
// ;; cores.cpp:17:5: note: writes ready[0] (rank 0, vector1, pipe s)
// ;;     st_dev(1, ready, 0);
// ;;     ^~~~~~
// ;; note: this happened 3 times
// ;; help: insert `dcci((__gm__ void *)ready, SINGLE_CACHE_LINE, CACHELINE_OUT);` before the load at line 19
// ;; cores.cpp:19:12: error: no core can go on: PIPE_S of vector0 spins in a loop that reads nothing new [deadlock]
// ;;     while (*ready == 0) {
// ;;            ^
// ;; note: spins in a loop that reads nothing new (rank 0, vector0, pipe s)
// ;; cores.cpp:21:1: note: has halted (rank 0, vector1, pipe s)
// ;; }
// ;; ^
// ;; help: a loop that polls through the cache needs a `dcci` of the line in each round
// ;; cores.cpp:25:3: error: no core can go on: PIPE_S of vector0 waits for bell[0] to change from 0 [deadlock]
// ;;   comm::TWAIT(own, 1, comm::WaitCmp::GE);
// ;;   ^~~~~~~~~~~
// ;; note: waits for bell[0] to change from 0 (rank 0, vector0, pipe s)
// ;; help: no write that would end this comm::TWAIT ever reaches bell[0]
// ;; cores.cpp:42:5: error: vector0@1 reads window[16:24]@1, which vector0@0 has drained but not fenced for other ranks [missing-remote-dsb]
// ;;     TLOAD(row, inbox);
// ;;     ^~~~~
// ;; note: reads window[16:24]@1 (rank 1, vector0, pipe mte2)
// ;; cores.cpp:37:5: note: writes window[16:24]@1 (rank 0, vector0, pipe mte3)
// ;;     TSTORE(inbox, row);
// ;;     ^~~~~~
// ;; cores.cpp:39:5: note: signals with no dsb since the pipe drained (rank 0, vector0, pipe s)
// ;;     comm::TNOTIFY(bell, 1, comm::NotifyOp::AtomicAdd);
// ;;     ^~~~~~~~~~~~~
// ;; help: insert `dsb(DSB_DDR);` before the comm::TNOTIFY at line 39
// ;; cores.cpp:39:5: warning: window[0]@1 is read before anything writes it, and no --in fills it, so it is taken to be zero [input]
// ;;     comm::TNOTIFY(bell, 1, comm::NotifyOp::AtomicAdd);
// ;;     ^~~~~~~~~~~~~
// ;; note: reads window[0]@1 (rank 0, vector0, pipe s)
// ;; help: give it with --in window=FILE, or pass --allow input if zeros are meant
