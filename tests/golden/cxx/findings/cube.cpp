// Faults of the cube core and of FIFOs.
#include "kit.h"

using Sum = TileAcc<int32_t, 16, 32>;

AICORE void multiply(Sum &sum) {
  TileLeft<int8_t, 16, 32> left;
  TileRight<int8_t, 32, 32> right;
  TASSIGN(left, 0);
  TASSIGN(right, 0);
  TASSIGN(sum, 0);
  TMATMUL<AccPhase::Final>(sum, left, right);
}

__global__ AICORE void flagged() {
  Sum sum;
  multiply(sum);
}

__global__ AICORE void quantised(__gm__ int8_t *y) {
  Sum sum;
  multiply(sum);
  GlobalTensor<int8_t, Shape<1, 1, 1, 16, 32>, Stride<1, 1, 1, 32, 1>> to(y);
  TSTORE(to, sum, uint64_t{0x3F800000});
}

__global__ AICORE void starved(__gm__ float *ring) {
  using Pipe = TPipe<0, DIR_C2V, 16 * 32 * 4, 2>;
  Pipe pipe(ring, 0, 0);
#ifdef __DAV_VEC__
  Tile<TileType::Vec, float, 8, 32> entry;
  TPOP<Pipe, decltype(entry), TILE_UP_DOWN>(pipe, entry);
#endif
}

// ;; run: --entry flagged --allow uninitialized
// ;; expect-findings: flag-misuse
// ;; run: --entry quantised --allow uninitialized --allow flag-misuse
// ;; expect-findings: quant-sign pipe-race
// ;; run: --entry starved --core mixed
// ;; expect-findings: deadlock
// ;; output:
// ;; cube.cpp:12:3: error: the unit flags of 4 blocks of L0C are still full at the end of launch 1 [flag-misuse]
// ;;   TMATMUL<AccPhase::Final>(sum, left, right);
// ;;   ^~~~~~~
// ;; note: marks them full (rank 0, cube0, pipe m)
// ;; cube.cpp:17:3: note: in 'multiply', called from here
// ;;   multiply(sum);
// ;;   ^~~~~~~~
// ;; help: the next flagged matmul on them waits for ever: read all of them with the final phase
// ;; cube.cpp:24:3: warning: quantisation word 0x3F800000 clamps to uint8_t, but the destination is int8_t [quant-sign]
// ;;   TSTORE(to, sum, uint64_t{0x3F800000});
// ;;   ^~~~~~
// ;; note: on rank 0, cube0, pipe fix
// ;; help: set bit 46 of the word
// ;; cube.cpp:24:3: error: PIPE_M writes sum (L0C bytes 0:2048) and PIPE_FIX reads it, in no fixed order [pipe-race]
// ;;   TSTORE(to, sum, uint64_t{0x3F800000});
// ;;   ^~~~~~
// ;; note: reads sum (L0C bytes 0:2048) (rank 0, cube0, pipe fix)
// ;; cube.cpp:12:3: note: writes sum (L0C bytes 0:2048) (rank 0, cube0, pipe m)
// ;;   TMATMUL<AccPhase::Final>(sum, left, right);
// ;;   ^~~~~~~
// ;; cube.cpp:22:3: note: in 'multiply', called from here
// ;;   multiply(sum);
// ;;   ^~~~~~~~
// ;; help: insert `set_flag(PIPE_M, PIPE_FIX, EVENT_ID0);` and `wait_flag(PIPE_M, PIPE_FIX, EVENT_ID0);` before the TSTORE at line 24
// ;; cube.cpp:32:3: error: no core can go on: PIPE_S of vector0 waits for cross-core flag 0 (mode 2) from the block's cube core, and 2 cores wait in all [deadlock]
// ;;   TPOP<Pipe, decltype(entry), TILE_UP_DOWN>(pipe, entry);
// ;;   ^~~~
// ;; note: waits for cross-core flag 0 (mode 2) from the block's cube core (and 1 more core) (rank 0, vector0, pipe s)
// ;; cube.cpp:34:1: note: has halted (rank 0, cube0, pipe s)
// ;; }
// ;; ^
// ;; help: the block's cube core must run a `TPUSH` for each `TPOP`
