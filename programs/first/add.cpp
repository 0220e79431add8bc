// z = x + y for 256 numbers. With -D SYNC=0 it lacks the flag between the addition and the store.
#include <pto/pto-inst.hpp>

#ifndef SYNC
#define SYNC 1
#endif

using namespace pto;

__global__ AICORE void add(__gm__ float *x, __gm__ float *y, __gm__ float *z) {
  GlobalTensor<float, Shape<1, 1, 1, 4, 64>, Stride<1, 1, 1, 64, 1>> xs(x), ys(y), zs(z);
  Tile<TileType::Vec, float, 4, 64> a, b, sum;
  TASSIGN(a, 0);
  TASSIGN(b, 1024);
  TASSIGN(sum, 2048);

  TLOAD(a, xs);
  TLOAD(b, ys);
  set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
  wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
  TADD(sum, a, b);
#if SYNC
  set_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
  wait_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
#endif
  TSTORE(zs, sum);
}
