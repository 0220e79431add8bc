// A product with a bias, whose factors, bias, table and result all move by raw copies.
#include "fixture.h"

constexpr int m = 3, k = 20, n = 32;

int left(int index) { return index % 7 - 3; }
int right(int index) { return index % 5 - 2; }
int product(int row, int col) {
  int sum = col;
  for (int step = 0; step < k; ++step)
    sum += left(row * k + step) * right(step * n + col);
  return sum;
}

__global__ AICORE void multiply(__gm__ half *a, __gm__ half *b, __gm__ half *bias,
                                __gm__ uint64_t *words, __gm__ float *c, __gm__ int8_t *q) {
  constexpr uint64_t signedBytes = 1UL << 46, one = 0x3F800000, minusOne = 0xBF800000;
  fill(a, m * k, left);
  fill(b, k * n, right);
  fill(bias, n, [](int i) { return i; });
  fill(words, n, [](int i) { return signedBytes | (i < 20 ? one : minusOne); });

  auto aMat = placed<Boxed<half, 16, 32>>(0);
  auto bMat = placed<Boxed<half, 32, n>>(4096);
  auto *biasMat = (__cbuf__ half *)8192;
  auto *wordsMat = (__cbuf__ uint64_t *)12288;
  copy_gm_to_cbuf_multi_nd2nz_b16(aMat.data(), a, 0, 1, m, k, 0, k, 16, 1, 1);
  // The right factor as two matrices of ten rows.
  copy_gm_to_cbuf_multi_nd2nz_b16(bMat.data(), b, 0, 2, 10, n, 10 * n, n, 32, 1, 10 * 16);
  copy_gm_to_cbuf(biasMat, bias, 0, 1, 2, 0, 0, PAD_NONE);
  copy_gm_to_cbuf(wordsMat, words, 0, 1, 8, 0, 0, PAD_NONE);
  settle();

  auto aTile = placed<TileLeft<half, 16, 32, m, k>>(0);
  auto bTile = placed<TileRight<half, 32, n, k, n>>(0);
  auto biasTile = placed<Tile<TileType::Bias, float, 1, n>>(64);
  auto acc = placed<TileAcc<float, 16, n, m, n>>(1024);
  TMOV(aTile, aMat);
  TMOV(bTile, bMat);
  copy_cbuf_to_bt(64, biasMat, 1, 1, 1, 0, 0);
  copy_cbuf_to_fbuf((__fbuf__ uint64_t *)128, wordsMat, 1, 2, 0, 0);
  settle();
  TMATMUL_BIAS(acc, aTile, bTile, biasTile);
  settle();

  set_nd_para(1);
  copy_matrix_cc_to_gm(c, acc.data(), 0, 30, m, 30, 16, 0, NoQuant, 1, false, true);
  check(c, m * 30, [](int i) { return product(i / 30, i % 30) > 0 ? product(i / 30, i % 30) : 0; });
  copy_matrix_cc_to_gm(c, acc.data(), 0, n, m, 2 * m, 16, 0, NoQuant, 0, false, false);
  check(c, m * n, [](int i) { return product(i / 16 % m, i / (16 * m) * 16 + i % 16); });
  set_quant_pre(signedBytes | minusOne);
  copy_matrix_cc_to_gm(q, acc.data(), 0, n, m, m, 16, 0, QF322B8_PRE, 0, false, false);
  check(q, m * n, [](int i) { return -product(i / n, i % n); });
  set_fpc(1 << 8);
  copy_matrix_cc_to_gm(q, acc.data(), uint64_t{n} << 32 | m << 16 | n << 4,
                       1UL << 43 | uint64_t{VQF322B8_PRE} << 34 | 16);
  check(q, m * n, [](int i) { return (i % n < 20 ? 1 : -1) * product(i / n, i % n); });
  printf("checked\n");
}

// ;; run:
// ;; output:
// ;; checked
