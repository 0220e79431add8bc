// Whole boxes leave an accumulator for L1, however few of its elements are valid.
#include "fixture.h"

__global__ AICORE void move(__gm__ half *x, __gm__ uint64_t *words, __gm__ half *out) {
  fill(x, 256, [](int i) { return i / 16 == i % 16 ? i % 16 : 0; });
  fill(words, 4, [](int) { return 0x400040000000; });
  auto input = placed<Boxed<half, 16, 16>>(0);
  auto staged = placed<Tile<TileType::Mat, uint64_t, 1, 16, BLayout::RowMajor, 1, 4>>(512);
  auto target = placed<Boxed<half, 32, 16>>(1024);
  auto top = placed<Boxed<half, 16, 16>>(1024);
  Matrix<half, 16, 16> diagonal(x);
  Matrix<uint64_t, 1, 4> wordsIn(words);
  TLOAD(input, diagonal);
  TLOAD(staged, wordsIn);
  settle();
  auto left = placed<TileLeft<half, 16, 16>>(0);
  auto right = placed<TileRight<half, 16, 16>>(0);
  auto table = placed<Tile<TileType::Scaling, uint64_t, 1, 16, BLayout::RowMajor, 1, 4>>(0);
  TMOV(left, input);
  TMOV(right, input);
  TMOV(table, staged);
  settle();
  auto acc = placed<TileAcc<float, 16, 16>>(0);
  TMATMUL(acc, left, right);
  settle();

  auto corner = placed<TileAcc<float, 16, 16, 3, 4>>(0);
  TMOV(top, corner);
  TINSERT(target, corner, 16, 0);
  settle();
  GlobalTensor<half, Shape<1, 1, 2, 16, 16>, Stride<512, 512, 256, 16, 1>, Layout::NZ> result(out);
  TSTORE(result, target);
  check(out, 512, [](int i) { return i / 16 % 16 == i % 16 ? i % 16 * (i % 16) : 0; });

  // Nothing has written the margins of these sums or of the table, and nothing uses them.
  auto few = placed<TileAcc<float, 16, 16, 3, 4>>(1024);
  auto fewRows = placed<TileLeft<half, 16, 16, 3, 16>>(0);
  auto fewCols = placed<TileRight<half, 16, 16, 16, 4>>(0);
  auto bytes = placed<Boxed<int8_t, 16, 32>>(2048);
  TMATMUL(few, fewRows, fewCols);
  settle();
  TMOV(top, few);
  TMOV_FP(bytes, few, table);
  printf("checked\n");
}

// ;; run:
// ;; output:
// ;; checked
