// The preprocessor and `if constexpr` each leave out work.
// trim: --allow input
// then: -D CLEAR --allow input
// then: -D WIDTH=77 --allow input
#include <pto/pto-inst.hpp>

using namespace pto;

using Row = Tile<TileType::Vec, float, 1, 64>;
using Span = GlobalTensor<float, Shape<1, 1, 1, 1, 64>, Stride<1, 1, 1, 64, 1>>;

#ifndef WIDTH
#define WIDTH 1
#endif

__global__ AICORE void fill(__gm__ float *y) {
  Row a, b;
  TASSIGN(a, 0);
  TASSIGN(b, 256);
  TEXPANDS(a, 1);
  pipe_barrier(PIPE_V); // <- stays
  pipe_barrier(PIPE_V); // <- goes
#ifdef CLEAR
  TEXPANDS(a, 0);
#endif
  TEXPANDS(b, 1);
  pipe_barrier(PIPE_V); // <- stays
  if constexpr (WIDTH == 77) {
    TEXPANDS(b, 0);
  }
}
