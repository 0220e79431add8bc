// A program may use the name of a refused intrinsic, or of a built-in variable, for its own.
// ;; run: --entry vadd --arg factor=2
#include <cassert>

int mad(int a, int b, int c) { return a * b + c; }

__global__ __aicore__ void vadd(int factor) {
  const int block_idx = 7;
  assert(mad(block_idx, factor, 1) == 15);
}
