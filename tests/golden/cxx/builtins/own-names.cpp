// A program may use the name of a refused intrinsic, or of a built-in variable, for its own.
// ;; run: --entry vadd
#include <cassert>

int mad(int a, int b, int c) { return a * b + c; }

__global__ __aicore__ void vadd() {
  const int block_idx = 7;
  assert(mad(block_idx, 2, 1) == 15);
}
