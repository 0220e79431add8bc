// A whole host program, for `ptovm cc`. With -D SYNC=0 its kernel lacks a flag.
#include <acl/acl.h>
#include <pto/pto-inst.hpp>
#include <stdio.h>

#ifndef SYNC
#define SYNC 1
#endif

constexpr int rows = 4;
constexpr int width = 64;

/// Each block squares a row in place.
__global__ AICORE void square(__gm__ float *values) {
  using namespace pto;
  GlobalTensor<float, Shape<1, 1, 1, 1, width>, Stride<1, 1, 1, width, 1>> row(
      values + get_block_idx() * width);
  Tile<TileType::Vec, float, 1, width> tile;
  TASSIGN(tile, 0);
  TLOAD(tile, row);
  set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
  wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
  TMUL(tile, tile, tile);
  if (SYNC) {
    set_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
    wait_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
  }
  TSTORE(row, tile);
}

int main() {
  float values[rows * width];
  for (int i = 0; i < rows * width; ++i)
    values[i] = i;

  aclrtStream stream = nullptr;
  void *onDevice = nullptr;
  aclInit(nullptr);
  aclrtSetDevice(0);
  aclrtCreateStream(&stream);
  aclrtMalloc(&onDevice, sizeof values, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(onDevice, sizeof values, values, sizeof values, ACL_MEMCPY_HOST_TO_DEVICE);

  square<<<rows, nullptr, stream>>>(static_cast<float *>(onDevice));

  aclrtSynchronizeStream(stream);
  aclrtMemcpy(values, sizeof values, onDevice, sizeof values, ACL_MEMCPY_DEVICE_TO_HOST);
  aclrtFree(onDevice);
  aclrtDestroyStream(stream);
  aclrtResetDevice(0);
  aclFinalize();
  printf("%g\n", values[200]);
}
