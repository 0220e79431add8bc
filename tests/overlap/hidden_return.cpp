// With STOPS=0 the compiler drops the `return`, which would skip any wait after the loop.
#include <pto/pto-inst.hpp>

using namespace pto;

constexpr int length = 4096;
using Chunk = Tile<TileType::Vec, float, 1, length>;
using Span = GlobalTensor<float, Shape<1, 1, 1, 1, length>, Stride<1, 1, 1, length, 1>>;

__global__ AICORE void copy(__gm__ float *x, __gm__ float *y) {
  for (int round = 0; round < 6; ++round) {
    if (STOPS && round == 3)
      return;
    Chunk chunk;
    TASSIGN(chunk, round % 2 * length * sizeof(float));
    Span from(x + round * length), to(y + round * length);
    TLOAD(chunk, from);
    PtoSetWaitFlag<PIPE_MTE2, PIPE_MTE3>();
    TSTORE(to, chunk);
    PtoSetWaitFlag<PIPE_MTE3, PIPE_MTE2>();
  }
}
