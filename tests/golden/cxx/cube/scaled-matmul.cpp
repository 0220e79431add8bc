// Factors of ones, whose two groups along k have scales that differ by row and by column.
#include "fixture.h"

using Scale = float8_e8m0_t;

__global__ AICORE void multiply(__gm__ uint8_t *ones, __gm__ uint8_t *scales, __gm__ float *out) {
  fill(ones, 16 * 64, [](int) { return 0x38; });
  fill(scales, 32, [](int i) { return 127 + i % 3; });
  auto a = placed<Boxed<float8_e4m3_t, 16, 64>>(0);
  auto b = placed<Boxed<float8_e4m3_t, 64, 32, 64, 16>>(1024);
  auto aScales =
      placed<Tile<TileType::Mat, Scale, 16, 2, BLayout::RowMajor, 16, 2, SLayout::RowMajor, 32>>(
          4096);
  auto bScales =
      placed<Tile<TileType::Mat, Scale, 2, 16, BLayout::ColMajor, 2, 16, SLayout::ColMajor, 32>>(
          8192);
  Matrix<float8_e4m3_t, 16, 64> aIn((float8_e4m3_t *)ones);
  Matrix<float8_e4m3_t, 64, 16> bIn((float8_e4m3_t *)ones);
  GlobalTensor<Scale, Shape<1, 1, 16, 1, 2>, Stride<32, 32, 2, 2, 1>, Layout::MX_A_ND> aScalesIn(
      (Scale *)scales);
  GlobalTensor<Scale, Shape<1, 1, 1, 16, 2>, Stride<32, 32, 32, 2, 1>, Layout::MX_B_NN> bScalesIn(
      (Scale *)scales);
  TLOAD(a, aIn);
  TLOAD(b, bIn);
  TLOAD(aScales, aScalesIn);
  TLOAD(bScales, bScalesIn);
  settle();

  auto left = placed<TileLeft<float8_e4m3_t, 16, 64>>(512);
  auto right = placed<TileRight<float8_e4m3_t, 64, 32, 64, 16>>(0);
  auto acc = placed<TileAcc<float, 16, 16>>(0);
  TileLeftScale<Scale, 16, 2> leftScales;
  TileRightScale<Scale, 2, 16> rightScales;
  TGET_SCALE_ADDR(leftScales, left);
  TGET_SCALE_ADDR(rightScales, right);
  assert((uint64_t)leftScales.data() == 32);
  TMOV(left, a);
  TMOV(right, b);
  TMOV(leftScales, aScales);
  TMOV(rightScales, bScales);
  settle();
  TMATMUL_MX(acc, left, leftScales, right, rightScales);
  settle();
  Matrix<float, 16, 16> result(out);
  TSTORE(result, acc);
  check(out, 256, [](int i) {
    const int row = i / 16 * 2, col = i % 16 * 2;
    return (32 << (row % 3 + col % 3)) + (32 << ((row + 1) % 3 + (col + 1) % 3));
  });
  printf("checked\n");
}

// ;; run: --arch a5
// ;; output:
// ;; checked
