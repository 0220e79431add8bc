// The work that is left out lies two calls down.
// trim: --allow input
// then: -D MODE=77 --allow input
#include <pto/pto-inst.hpp>

using namespace pto;

using Row = Tile<TileType::Vec, float, 1, 64>;
using Span = GlobalTensor<float, Shape<1, 1, 1, 1, 64>, Stride<1, 1, 1, 64, 1>>;

#define HAND_OVER(from, to)                                                                        \
  do {                                                                                             \
    set_flag(from, to, EVENT_ID0);                                                                 \
    wait_flag(from, to, EVENT_ID0);                                                                \
  } while (0)
#ifndef MODE
#define MODE 0
#endif
template <int M>
AICORE void ep(Row &a) {
  if constexpr (M == 77)
    TEXPANDS(a, 0);
}
template <int M>
AICORE void outer(Row &a) {
  ep<M>(a);
}

__global__ AICORE void kernel(__gm__ float *x, __gm__ float *y) {
  Row a;
  TASSIGN(a, 0);
  Span from(x), to(y);
  TLOAD(a, from);
  HAND_OVER(PIPE_MTE2, PIPE_MTE3);
  TSTORE(to, a);
  HAND_OVER(PIPE_MTE3, PIPE_V); // <- stays
  outer<MODE>(a);
}
