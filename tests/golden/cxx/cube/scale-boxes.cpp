// MX scales are read as one run, whatever their tile's shape, and zeros complete the last boxes.
#include "fixture.h"

__global__ AICORE void repack(__gm__ uint8_t *x, __gm__ uint8_t *out) {
  constexpr int rows = 20, cols = 4;
  fill(x, 128, [](int i) { return i + 1; });
  auto source = placed<Tile<TileType::Vec, uint8_t, 4, 32>>(0);
  auto bytes = placed<Tile<TileType::Vec, uint8_t, 4, 32>>(256);
  auto boxes = placed<
      Tile<TileType::Vec, uint8_t, 32, cols, BLayout::RowMajor, rows, cols, SLayout::RowMajor, 32>>(
      256);
  auto tmp = placed<Tile<TileType::Vec, uint8_t, 1, 96>>(512);
  Matrix<uint8_t, 4, 32> input(x), result(out);
  TLOAD(source, input);
  TLOAD(bytes, input);
  settle();
  TMOV(boxes, source, tmp);
  settle();
  TSTORE(result, bytes);
  check(out, 128, [](int i) {
    const int row = i / 64 * 16 + i % 32 / 2, col = i / 32 % 2 * 2 + i % 2;
    return row < rows ? row * cols + col + 1 : 0;
  });
  printf("checked\n");
}

// ;; run: --arch a5
// ;; output:
// ;; checked
