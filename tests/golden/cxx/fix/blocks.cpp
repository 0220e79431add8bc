// New statements go into templates, lambdas, loops and cases, and a bare body gets braces.
#include "../findings/kit.h"

template <typename TileT>
AICORE void square(TileT &tile, Span &from) {
  TLOAD(tile, from);
  TMUL(tile, tile, tile);
}

__global__ AICORE void inTemplate(__gm__ float *x) {
  Row row;
  TASSIGN(row, 0);
  Span span(x);
  square(row, span);
}

__global__ AICORE void inLambda(__gm__ float *x) {
  Row row;
  TASSIGN(row, 0);
  const auto clear = [&](Span span) { TEXPANDS(row, 0); TSTORE(span, row); };
  clear(Span(x));
}

__global__ AICORE void inLoop(__gm__ float *x, int rounds) {
  Row row;
  TASSIGN(row, 0);
  TEXPANDS(row, 1);
#pragma unroll
  for (int round = 0; round < rounds; ++round)
    TADD(row, row, row);
  Span span(x);
  if (rounds > 0)
    TSTORE(span, row); // only if there is a result
  else
    return;
}

__global__ AICORE void inSwitch(__gm__ float *x, int mode) {
  Row row;
  TASSIGN(row, 0);
  Span span(x);
  TLOAD(row, span);
  switch (mode) {
  case 0: TABS(row, row); break;
  default:
    break;
  }
}

__global__ AICORE void inPoll(volatile __gm__ int32_t *ready) {
  if (get_block_idx() == 1) {
    st_dev(1, ready, 0);
    return;
  }
  while (*ready == 0);
}

// ;; fix: --entry inTemplate --allow input
// ;; fix: --entry inLambda
// ;; fix: --entry inLoop --arg rounds=3
// ;; fix: --entry inSwitch --arg mode=0 --allow input
// ;; fix: --entry inPoll --blocks 2 --allow input
// ;; output:
// ;; --- blocks.cpp
// ;; +++ blocks.cpp
// ;; @@ -4,6 +4,8 @@
// ;;  template <typename TileT>
// ;;  AICORE void square(TileT &tile, Span &from) {
// ;;    TLOAD(tile, from);
// ;; +  set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
// ;; +  wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
// ;;    TMUL(tile, tile, tile);
// ;;  }
// ;;
// ;; --- blocks.cpp
// ;; +++ blocks.cpp
// ;; @@ -17,7 +17,7 @@
// ;;  __global__ AICORE void inLambda(__gm__ float *x) {
// ;;    Row row;
// ;;    TASSIGN(row, 0);
// ;; -  const auto clear = [&](Span span) { TEXPANDS(row, 0); TSTORE(span, row); };
// ;; +  const auto clear = [&](Span span) { TEXPANDS(row, 0); set_flag(PIPE_V, PIPE_MTE3, EVENT_ID0); wait_flag(PIPE_V, PIPE_MTE3, EVENT_ID0); TSTORE(span, row); };
// ;;    clear(Span(x));
// ;;  }
// ;;
// ;; --- blocks.cpp
// ;; +++ blocks.cpp
// ;; @@ -26,11 +26,16 @@
// ;;    TASSIGN(row, 0);
// ;;    TEXPANDS(row, 1);
// ;;  #pragma unroll
// ;; -  for (int round = 0; round < rounds; ++round)
// ;; +  for (int round = 0; round < rounds; ++round) {
// ;; +    pipe_barrier(PIPE_V);
// ;;      TADD(row, row, row);
// ;; +  }
// ;;    Span span(x);
// ;; -  if (rounds > 0)
// ;; +  if (rounds > 0) {
// ;; +    set_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
// ;; +    wait_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
// ;;      TSTORE(span, row); // only if there is a result
// ;; +  }
// ;;    else
// ;;      return;
// ;;  }
// ;; --- blocks.cpp
// ;; +++ blocks.cpp
// ;; @@ -41,7 +41,7 @@
// ;;    Span span(x);
// ;;    TLOAD(row, span);
// ;;    switch (mode) {
// ;; -  case 0: TABS(row, row); break;
// ;; +  case 0: set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0); wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0); TABS(row, row); break;
// ;;    default:
// ;;      break;
// ;;    }
// ;; --- blocks.cpp
// ;; +++ blocks.cpp
// ;; @@ -52,7 +52,7 @@
// ;;      st_dev(1, ready, 0);
// ;;      return;
// ;;    }
// ;; -  while (*ready == 0);
// ;; +  while (*ready == 0) { dcci((__gm__ void *)ready, SINGLE_CACHE_LINE, CACHELINE_OUT); }
// ;;  }
// ;;
// ;;  // ;; fix: --entry inTemplate --allow input
