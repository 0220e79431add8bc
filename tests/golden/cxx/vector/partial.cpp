// The instructions whose second source has only two of the three rows.
// ;; run: --arch a2a3
// ;; run: --arch a5
#include "fixture.h"

#define A (3.0f * i + j)
#define B (4.5f - j)

__global__ AICORE void partial() {
  Part<float> a, d;
  Part<float, 2> b;
  Part<int32_t> aIndex, dIndex;
  Part<int32_t, 2> bIndex;
  place(a, b, d, aIndex, bIndex, dIndex);
  FILL(a, A);
  FILL(b, B);
  FILL(aIndex, j);
  FILL(bIndex, 100 + j);
  TPARTADD(d, a, b);
  CHECK(d, i < 2 ? A + B : A);
  TPARTMUL(d, a, b);
  CHECK(d, i < 2 ? A * B : A);
  TPARTMAX(d, a, b);
  CHECK(d, i < 2 ? larger(A, B) : A);
  TPARTMIN(d, a, b);
  CHECK(d, i < 2 ? smaller(A, B) : A);
  TPARTARGMAX(d, a, b, dIndex, aIndex, bIndex);
  CHECK(d, i < 2 ? larger(A, B) : A);
  CHECK(dIndex, i < 2 && B > A ? 100 + j : j);
  TPARTARGMIN(d, a, b, dIndex, aIndex, bIndex);
  CHECK(d, i < 2 ? smaller(A, B) : A);
  CHECK(dIndex, i < 2 && B < A ? 100 + j : j);
}
