// Other data would make the load read the tensor that was stored.
// trim: --allow input
#include <pto/pto-inst.hpp>

using namespace pto;

using Row = Tile<TileType::Vec, float, 1, 64>;
using Span = GlobalTensor<float, Shape<1, 1, 1, 1, 64>, Stride<1, 1, 1, 64, 1>>;

#define HAND_OVER(from, to)                                                                        \
  do {                                                                                             \
    set_flag(from, to, EVENT_ID0);                                                                 \
    wait_flag(from, to, EVENT_ID0);                                                                \
  } while (0)

__global__ AICORE void kernel(__gm__ float *x, __gm__ float *y, __gm__ uint64_t *table,
                              __gm__ int *pick) {
  Row a, b;
  TASSIGN(a, 0);
  TASSIGN(b, 256);
  table[0] = (uint64_t)x;
  table[9] = (uint64_t)y;
  Span to(y), from((__gm__ float *)table[pick[0]]);
  TEXPANDS(a, 1);
  HAND_OVER(PIPE_V, PIPE_MTE3);
  TSTORE(to, a);
  HAND_OVER(PIPE_MTE3, PIPE_MTE2);
  TLOAD(b, from);
}
