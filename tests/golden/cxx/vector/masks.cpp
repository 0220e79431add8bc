// Comparisons, and selections by their masks.
// ;; run: --arch a2a3
// ;; run: --arch a5
#include "fixture.h"

#define A (3.0f * i - j)
#define B (j - 2.0f)

__global__ AICORE void masks() {
  Part<float> a, b, d, tmp;
  Part<uint8_t, 3, 1> mask;
  place(a, b, d, tmp, mask);
  FILL(a, A);
  FILL(b, B);
  // The mode need not be a constant.
  for (int mode = 0; mode < 6; ++mode) {
    TCMP(mask, a, b, CmpMode(mode));
    pipe_barrier(PIPE_ALL);
    TSEL(d, mask, a, b, tmp);
    CHECK(d, (mode == 0   ? A == B
              : mode == 1 ? A != B
              : mode == 2 ? A < B
              : mode == 3 ? A <= B
              : mode == 4 ? A > B
                          : A >= B)
                 ? A
                 : B);
  }
  TCMPS(mask, a, 1, CmpMode::GT);
  pipe_barrier(PIPE_ALL);
  TSELS(d, mask, a, tmp, 9);
  CHECK(d, A > 1 ? A : 9);
  TCMPS(mask, a, b, CmpMode::LE);
  pipe_barrier(PIPE_ALL);
  TSELS(d, mask, a, tmp, 9);
  CHECK(d, A <= -2 ? A : 9);
}
