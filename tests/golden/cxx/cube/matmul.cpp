// A product with a bias, in two steps along k, that leaves the accumulator in four ways.
#include "fixture.h"

constexpr int m = 3, k = 32, n = 16;

int left(int index) { return index % 7 - 3; }
int right(int index) { return index % 5 - 2; }
int product(int index) {
  int sum = index % n;
  for (int step = 0; step < k; ++step)
    sum += left(index / n * k + step) * right(index % n * k + step);
  return sum;
}

__global__ AICORE void multiply(__gm__ half *a, __gm__ half *b, __gm__ float *bias,
                                __gm__ uint64_t *words, __gm__ float *c, __gm__ int8_t *q) {
  constexpr uint64_t signedBytes = 1UL << 46, one = 0x3F800000, two = 0x40000000;
  fill(a, m * k, left);
  fill(b, k * n, right);
  fill(bias, n, [](int i) { return i; });
  fill(words, n, [](int i) { return signedBytes | (i % 2 ? two : one); });

  auto aMat = placed<Boxed<half, 16, k, m, k>>(0);
  auto bMat =
      placed<Tile<TileType::Mat, half, k, n, BLayout::RowMajor, k, n, SLayout::ColMajor>>(4096);
  auto biasMat = placed<Tile<TileType::Mat, float, 1, n>>(8192);
  auto wordsMat = placed<Tile<TileType::Mat, uint64_t, 1, n>>(12288);
  Matrix<half, m, k> aIn(a);
  GlobalTensor<half, Shape<1, 1, 1, k, n>, Stride<1, 1, 1, 1, k>, Layout::DN> bIn(b);
  Matrix<float, 1, n> biasIn(bias);
  Matrix<uint64_t, 1, n> wordsIn(words);
  TLOAD(aMat, aIn);
  TLOAD(bMat, bIn);
  TLOAD(biasMat, biasIn);
  TLOAD(wordsMat, wordsIn);
  settle();

  auto aTile = placed<TileLeftCompact<half, 32, 32, m, 16>>(0);
  auto bTile = placed<TileRight<half, 16, n>>(0);
  auto biasTile = placed<Tile<TileType::Bias, float, 1, n>>(0);
  auto table = placed<Tile<TileType::Scaling, uint64_t, 1, n>>(0);
  auto acc = placed<TileAcc<float, 16, n, m, n>>(0);
  TMOV(biasTile, biasMat);
  TMOV(table, wordsMat);
  for (int step = 0; step < k; step += 16) {
    TEXTRACT(aTile, aMat, 0, step);
    TEXTRACT(bTile, bMat, step, 0);
    settle();
    if (step == 0)
      TMATMUL_BIAS<AccPhase::Partial>(acc, aTile, bTile, biasTile);
    else
      TMATMUL_ACC<AccPhase::Final>(acc, acc, aTile, bTile);
    set_flag(PIPE_M, PIPE_MTE1, EVENT_ID0);
    wait_flag(PIPE_M, PIPE_MTE1, EVENT_ID0);
  }

  // Only the unit flags order this store.
  Matrix<float, m, n> cOut(c);
  TSTORE<STPhase::Final>(cOut, acc);
  check(c, m * n, product);
  TSTORE<decltype(acc), decltype(cOut), AtomicType::AtomicAdd, ReluPreMode::NormalRelu>(cOut, acc);
  check(c, m * n, [](int i) { return product(i) * (product(i) > 0 ? 2 : 1); });

  Matrix<int8_t, m, n> qOut(q);
  TSTORE(qOut, acc, signedBytes | two);
  check(q, m * n, [](int i) { return 2 * product(i); });
  TSTORE_FP(qOut, acc, table);
  check(q, m * n, [](int i) { return (1 + i % 2) * product(i); });
  printf("checked\n");
}

// ;; run: --arch a2a3
// ;; run: --arch a5
// ;; output:
// ;; checked
// ;; checked
