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
