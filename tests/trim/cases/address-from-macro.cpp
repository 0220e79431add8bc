// The two rows are the same for one value of the macro.
// trim: --allow input
// then: -D ROWS=3 --allow input
#include <pto/pto-inst.hpp>

using namespace pto;

using Row = Tile<TileType::Vec, float, 1, 64>;
using Span = GlobalTensor<float, Shape<1, 1, 1, 1, 64>, Stride<1, 1, 1, 64, 1>>;

#define HAND_OVER(from, to)                                                                        \
  do {                                                                                             \
    set_flag(from, to, EVENT_ID0);                                                                 \
    wait_flag(from, to, EVENT_ID0);                                                                \
  } while (0)
#ifndef ROWS
#define ROWS 2
#endif

__global__ AICORE void kernel(__gm__ float *y) {
  Row a, b;
  TASSIGN(a, 0);
  TASSIGN(b, 256);
  TEXPANDS(a, 1);
  HAND_OVER(PIPE_V, PIPE_MTE3);
  Span last(y + 64 * (ROWS - 1)), mid(y + 64 * 2);
  TSTORE(last, a);
  HAND_OVER(PIPE_MTE3, PIPE_MTE2); // <- stays
  TLOAD(b, mid);
}
