// A matmul of few rows lays its result out by them. Only a compact accumulator is stored so.
#include "../../cxx/cube/fixture.h"

__global__ AICORE void product(__gm__ half *x, __gm__ float *out) {
  fill(x, 32 * 32, [](int i) { return i % 32; });
  auto input = placed<Boxed<half, 32, 32>>(0);
  Matrix<half, 32, 32> all(x);
  TLOAD(input, all);
  settle();
  auto left = placed<TileLeftCompact<half, 32, 32, 16, 32>>(0);
  auto right = placed<TileRight<half, 32, 32>>(0);
  TMOV(left, input);
  TMOV(right, input);
  settle();
  auto sum = placed<ACC<float, 32, 32, 16, 32>>(0);
  TMATMUL(sum, left, right);
  settle();
  Matrix<float, 16, 32> result(out);
  TSTORE(result, sum);
  if constexpr (decltype(sum)::Compact == CompactMode::Normal)
    check(out, 16 * 32, [](int i) { return 496 * (i % 32); });
}

// ;; run: --strict -D ACC=TileAccCompact
// ;; run: -D ACC=TileAcc
// ;; expect-findings: device-differs
