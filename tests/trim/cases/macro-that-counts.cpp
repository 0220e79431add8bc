// The macro with the barrier also moves on to the next row, so it is the flag that can go.
// trim: --arg n=1 --allow input
#include <pto/pto-inst.hpp>

using namespace pto;

using Row = Tile<TileType::Vec, float, 1, 64>;
using Span = GlobalTensor<float, Shape<1, 1, 1, 1, 64>, Stride<1, 1, 1, 64, 1>>;

#define HAND_OVER(from, to)                                                                        \
  do {                                                                                             \
    set_flag(from, to, EVENT_ID0);                                                                 \
    wait_flag(from, to, EVENT_ID0);                                                                \
  } while (0)
#define NEXT()                                                                                     \
  do {                                                                                             \
    pipe_barrier(PIPE_ALL);                                                                        \
    ++row;                                                                                         \
  } while (0)

__global__ AICORE void kernel(__gm__ float *y, int n) {
  Row a;
  TASSIGN(a, 0);
  int row = 0;
  for (int i = 0; i < n; ++i) {
    TEXPANDS(a, (float)row);
    HAND_OVER(PIPE_V, PIPE_MTE3);
    Span to(y + 64 * i);
    TSTORE(to, a);
    HAND_OVER(PIPE_MTE3, PIPE_V); // <- goes
    NEXT();
  }
}
