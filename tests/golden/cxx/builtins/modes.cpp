// The atomic mode makes a plain store add, and a mask with lanes off is no state for tile code.
// ;; run: -D LANES=64 --show 'out[0:2]' --allow input
// ;; expect-line: out[0:2] = {6.0, 6.0}
// ;; run: -D LANES=63 --allow input
// ;; expect-findings: device-differs
#include <pto/pto-inst.hpp>

#ifndef LANES
#define LANES 64
#endif

using namespace pto;

__global__ AICORE void modes(__gm__ float *out) {
  Tile<TileType::Vec, float, 1, 64> tile;
  GlobalTensor<float, Shape<1, 1, 1, 1, 64>, Stride<64, 64, 64, 64, 1>> target(out);
  TASSIGN(tile, 0);
  TEXPANDS(tile, 1.0F);
  pipe_barrier(PIPE_V);
  SetContinuousMask(LANES);
  TADDS(tile, tile, 2.0F);
  pipe_barrier(PIPE_ALL);
  TSTORE(target, tile);
  pipe_barrier(PIPE_MTE3);
  set_atomic_f32();
  set_atomic_add();
  TSTORE(target, tile);
  set_atomic_none();
}
