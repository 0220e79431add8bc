// Slices, and the changes between ND and NZ on the way to and from UB.
#include "tensors.h"

__global__ __vector__ void layouts(GM_ADDR x, GM_ADDR floats, GM_ADDR sliceIn, GM_ADDR cubeIn,
                                   GM_ADDR sliceOut, GM_ADDR lineOut, GM_ADDR asNz, GM_ADDR asNd,
                                   GM_ADDR floatsAsNd) {
  const SliceInfo scattered[] = {{5, 45, 9, 2, 50}, {1, 5, 1, 1, 6}};
  const SliceInfo dense[] = {{0, 31, 0, 2, 32}, {0, 2, 0, 1, 3}};
  editInUb<float>(sliceIn, 96,
                  [&](auto ub) { DataCopy(ub, gm<float>(floats), dense, scattered, 2); });
  editInUb<float>(cubeIn, 64, [&](auto ub) {
    const SliceInfo from[] = {{2, 9, 0, 1, 12}, {0, 3, 2, 1, 5}, {1, 3, 1, 1, 4}};
    const SliceInfo to[] = {{8, 15, 0, 1, 16}, {0, 1, 0, 1, 2}, {0, 1, 0, 1, 2}};
    DataCopy(ub, gm<float>(floats), to, from, 3);
  });
  editInUb<int16_t>(asNz, 512, [&](auto ub) {
    DataCopy(ub, gm<int16_t>(x), Nd2NzParams(1, 7, 48, 0, 50, 9, 1, 0));
  });

  const LocalTensor<float> source = inUb<float>(floats, 512);
  DataCopy(gm<float>(sliceOut), source, scattered, dense, 2);
  const SliceInfo spaced[] = {{3, 36, 5, 1, 40}}, line[] = {{8, 31, 0, 1, 32}};
  DataCopy(gm<float>(lineOut), source, spaced, line);
  DataCopy(gm<float>(floatsAsNd), source, Nz2NdParamsFull(1, 5, 32, 1, 6, 40, 1));
  DataCopy(gm<int16_t>(asNd), inUb<int16_t>(x, 512), Nz2NdParamsFull(2, 4, 48, 1, 5, 112, 50));
}
