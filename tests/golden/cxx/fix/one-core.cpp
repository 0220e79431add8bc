// The cube core's half ends with a loop, so its last waits belong where both kinds of core pass.
#include "../findings/kit.h"

__global__ AICORE void relay(int rounds) {
#ifdef __DAV_CUBE__
#if LOST == 1
  set_flag(PIPE_M, PIPE_MTE1, EVENT_ID0);
#endif
  for (int round = 0; round < rounds; ++round) {
#if LOST == 1
    wait_flag(PIPE_M, PIPE_MTE1, EVENT_ID0);
    set_flag(PIPE_M, PIPE_MTE1, EVENT_ID0);
#endif
    wait_flag_dev(2 + round % 2);
  }
#else
  for (int round = 0; round < rounds + (LOST == 2); ++round)
    ffts_cross_core_sync(PIPE_MTE3, getFFTSMsg(2, 2 + round % 2));
#endif
}

// ;; fix: --arg rounds=3 -D LOST=1
// ;; expect-line: +  #ifdef __DAV_CUBE__
// ;; expect-line: +  wait_flag(PIPE_M, PIPE_MTE1, EVENT_ID0);
// ;; expect-line: +  #endif
// ;; run: --arg rounds=3 -D LOST=2
// ;; expect-findings: flag-misuse
// ;; expect-line: help: insert `wait_flag_dev(3);` under `#ifdef __DAV_CUBE__` before line 20
// ;; fix: --arg rounds=3 -D LOST=2
