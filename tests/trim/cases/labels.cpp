// A label needs a statement after it.
// trim: --arg n=2 --allow input
#include <pto/pto-inst.hpp>

using namespace pto;

using Row = Tile<TileType::Vec, float, 1, 64>;

__global__ AICORE void kernel(int n) {
  Row a;
  TASSIGN(a, 0);
  TEXPANDS(a, 1);
  switch (n) {
  case 0:
    break;
  default:
    pipe_barrier(PIPE_MTE2); // <- goes
  }
}
