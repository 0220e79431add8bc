// One round and no tail, with bodies that have no braces.
// trim: --arg n=64 --allow input
// then: --arg n=200 --allow input
#include <pto/pto-inst.hpp>

using namespace pto;

using Row = Tile<TileType::Vec, float, 1, 64>;
using Span = GlobalTensor<float, Shape<1, 1, 1, 1, 64>, Stride<1, 1, 1, 64, 1>>;

template <pipe_t From, pipe_t To>
AICORE void handOver() {
  set_flag(From, To, EVENT_ID0);
  wait_flag(From, To, EVENT_ID0);
}

__global__ AICORE void copy(__gm__ float *x, __gm__ float *y, int n) {
  Row a;
  TASSIGN(a, 0);
  for (int at = 0; at + 64 <= n; at += 64) {
    Span from(x + at), to(y + at);
    TLOAD(a, from);
    if (at == 0)
      pipe_barrier(PIPE_ALL); // <- goes
    handOver<PIPE_MTE2, PIPE_MTE3>();
    handOver<PIPE_MTE2, PIPE_V>(); // <- goes
    TSTORE(to, a);
    handOver<PIPE_MTE3, PIPE_MTE2>(); // <- stays
  }
  handOver<PIPE_MTE3, PIPE_V>(); // <- stays
  if (n % 64 != 0)
    TEXPANDS(a, 0);
}
