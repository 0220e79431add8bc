// y = x / x[0]. The scalar unit does not wait for the pipes, so it may read the divisor from the
// tile before the load has brought it.
//
//   ptovm run scalar_read_too_early.cpp --allow input [-D FIXED=1]
#include <pto/pto-inst.hpp>

using namespace pto;

__global__ AICORE void relative(__gm__ float *x, __gm__ float *y) {
  GlobalTensor<float, Shape<1, 1, 1, 1, 64>, Stride<1, 1, 1, 64, 1>> from(x), to(y);
  Tile<TileType::Vec, float, 1, 64> values, ratios;
  TASSIGN(values, 0);
  TASSIGN(ratios, 256);
  TLOAD(values, from); // <-
  PtoSetWaitFlag<PIPE_MTE2, PIPE_V>();
#if FIXED
  PtoSetWaitFlag<PIPE_MTE2, PIPE_S>();
#endif
  const float first = values.GetValue(0); // <-
  TDIVS(ratios, values, first);
  PtoSetWaitFlag<PIPE_V, PIPE_MTE3>();
  TSTORE(to, ratios);
}
