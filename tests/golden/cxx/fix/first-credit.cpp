// Both cores hang, and only the cube core's wait lacks a signal: the buffer was never said to be free.
#include "../findings/kit.h"

constexpr int ready = 3, vacant = 5;

__global__ AICORE void relay(__gm__ float *buffer, int rounds) {
  using Square = GlobalTensor<float, Shape<1, 1, 1, 16, 16>, Stride<1, 1, 1, 16, 1>>;
  Square square(buffer);
#ifdef __DAV_CUBE__
  TileAcc<float, 16, 16> product;
  TASSIGN(product, 0);
  for (int round = 0; round < rounds; ++round) {
    wait_flag_dev(vacant);
    TSTORE(square, product);
    ffts_cross_core_sync(PIPE_FIX, getFFTSMsg(2, ready));
  }
  wait_flag_dev(vacant);
#else
  Tile<TileType::Vec, float, 16, 16> copy;
  TASSIGN(copy, 0);
  for (int round = 0; round < rounds; ++round) {
    wait_flag_dev(ready);
    TLOAD(copy, square);
    ffts_cross_core_sync(PIPE_MTE2, getFFTSMsg(2, vacant));
  }
#endif
}

// ;; fix: --arg rounds=3 --allow uninitialized
// ;; expect-line: +  ffts_cross_core_sync(PIPE_MTE2, 1 | (2 << 4) | (5 << 8));
