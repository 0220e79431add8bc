#include "fixture.h"

template <int Rows, int Cols, int ValidRows = Rows, int ValidCols = Cols>
using Plain = Tile<TileType::Vec, float, Rows, Cols, BLayout::RowMajor, ValidRows, ValidCols>;
using Boxes = Tile<TileType::Vec, float, 16, 16, BLayout::ColMajor, 2, 16, SLayout::RowMajor>;

__global__ AICORE void moves(__gm__ float *x, __gm__ float *out) {
  fill(x, 128, [](int i) { return i; });
  auto source = placed<Plain<4, 32>>(0), copy = placed<Plain<4, 32>>(1024);
  auto part = placed<Plain<2, 8>>(2048);
  auto single = placed<Plain<1, 8, 1, 1>>(3072);
  Matrix<float, 4, 32> input(x), result(out);
  TLOAD(source, input);
  settle();
  TMOV(copy, source);
  TEXTRACT(part, source, 2, 8);
  // A single element goes through the scalar unit, whose flags order the vector pipe too.
  TEXTRACT(single, source, 3, 31);
  TINSERT(copy, part, 0, 24);
  TINSERT(copy, single, 1, 25);
  settle();
  TSTORE(result, copy);
  check(out, 128, [](int i) { return i == 57 ? 127 : i < 64 && i % 32 >= 24 ? i + 48 : i; });

  auto first = placed<Boxes>(4096), second = placed<Boxes>(8192);
  TEXTRACT(first, second, source, 1, 8, 2, 3);
  settle();
  assert(first.GetValue(128 + 8 + 2) == 2 * 32 + 8 + 10);
  assert(second.GetValue(128 + 8 + 2) == 3 * 32 + 3 + 10);
  printf("checked\n");
}

// ;; run: --arch a2a3
// ;; run: --arch a5
// ;; output:
// ;; checked
// ;; checked
