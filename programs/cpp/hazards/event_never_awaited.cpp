// y = x * x. An event orders nothing until an instruction takes it as an argument.
//
//   ptovm run event_never_awaited.cpp --allow input [-D FIXED=1]
#include <pto/pto-inst.hpp>

using namespace pto;

__global__ AICORE void square(__gm__ float *x, __gm__ float *y) {
  GlobalTensor<float, Shape<1, 1, 1, 1, 64>, Stride<1, 1, 1, 64, 1>> from(x), to(y);
  Tile<TileType::Vec, float, 1, 64> row;
  TASSIGN(row, 0);
  Event<Op::TLOAD, Op::TMUL> loaded = TLOAD(row, from);
  Event<Op::TMUL, Op::TSTORE_VEC> squared = TMUL(row, row, row, loaded); // <-
#if FIXED
  TSTORE(to, row, squared);
#else
  TSTORE(to, row); // <-
#endif
}
