// y = -x, a row at a time. The flags run only forwards, so the next round's load overwrites the row
// while it is still being stored.
//
//   ptovm run refill_while_in_use.cpp --allow input [-D FIXED=1]
#include <pto/pto-inst.hpp>

using namespace pto;

using Span = GlobalTensor<float, Shape<1, 1, 1, 1, 64>, Stride<1, 1, 1, 64, 1>>;

__global__ AICORE void negate(__gm__ float *x, __gm__ float *y) {
  Tile<TileType::Vec, float, 1, 64> row;
  TASSIGN(row, 0);
  for (int at = 0; at < 256; at += 64) {
    Span from(x + at), to(y + at);
    TLOAD(row, from); // <-
    PtoSetWaitFlag<PIPE_MTE2, PIPE_V>();
    TNEG(row, row);
    PtoSetWaitFlag<PIPE_V, PIPE_MTE3>();
    TSTORE(to, row); // <-
#if FIXED
    PtoSetWaitFlag<PIPE_MTE3, PIPE_MTE2>();
#endif
  }
}
