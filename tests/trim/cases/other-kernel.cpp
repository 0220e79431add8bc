// The function's barrier serves a kernel that is not run.
// trim: --entry apart --allow input
// then: --entry same --allow input
#include <pto/pto-inst.hpp>

using namespace pto;

using Row = Tile<TileType::Vec, float, 1, 64>;
using Span = GlobalTensor<float, Shape<1, 1, 1, 1, 64>, Stride<1, 1, 1, 64, 1>>;

AICORE void twice(Row &first, Row &second) {
  TEXPANDS(first, 1);
  pipe_barrier(PIPE_V); // <- stays
  TEXPANDS(second, 2);
}

__global__ AICORE void apart() {
  Row a, b;
  TASSIGN(a, 0);
  TASSIGN(b, 256);
  pipe_barrier(PIPE_ALL); // <- goes
  twice(a, b);
}

__global__ AICORE void same() {
  Row a;
  TASSIGN(a, 0);
  twice(a, a);
}
