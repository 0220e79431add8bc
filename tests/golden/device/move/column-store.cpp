// A column-major column is stored as one run, whatever the stride of its target.
#include "../../cxx/cube/fixture.h"

__global__ AICORE void column(__gm__ int32_t *x, __gm__ int32_t *out) {
  fill(x, 8, [](int i) { return i; });
  auto tile = placed<Tile<TileType::Vec, int32_t, 8, 1, BLayout::ColMajor>>(0);
  GlobalTensor<int32_t, Shape<1, 1, 1, 8, 1>, Stride<8, 8, 8, 1, 8>, Layout::DN> input(x);
  TLOAD(tile, input);
  settle();
  Matrix<int32_t, 8, 1, PITCH> result(out);
  TSTORE(result, tile);
  check(out, 8, [](int i) { return i; });
}

// ;; run: --strict -D PITCH=1
// ;; run: -D PITCH=2
// ;; expect-findings: bad-operand
