// On a2a3 a tensor without gaps is taken as rows of the valid length. That is only a warning.
#include "../../cxx/cube/fixture.h"

__global__ AICORE void narrow(__gm__ int32_t *x, __gm__ int32_t *out) {
  fill(x, 64, [](int i) { return i; });
  auto tile = placed<Tile<TileType::Vec, int32_t, 2, 16, BLayout::RowMajor, 2, 8>>(0);
  Matrix<int32_t, 2, 16, PITCH> wide(x);
  TLOAD(tile, wide);
  settle();
  Matrix<int32_t, 2, 8> result(out);
  TSTORE(result, tile);
  check(out, 16, [](int i) { return i / 8 * (PITCH - 8) + i % 8; });
}

// ;; run: -D PITCH=16
// ;; expect-findings: vendor-refuses
// ;; run: -D PITCH=32
// ;; expect-findings: bad-operand
