// The instructions that take a tile and a number, and the transcendental ones.
// ;; run: --arch a2a3
// ;; run: --arch a5
#include "fixture.h"

#define A (3.0f * i - 2 * j + 0.5f)

__global__ AICORE void scalars() {
  Part<float> a, b, d, tmp;
  place(a, b, d, tmp);
  FILL(a, A);
  FILL(b, i + j);
  TADDS(d, a, 2);
  CHECK(d, A + 2);
  TSUBS(d, a, 2);
  CHECK(d, A - 2);
  TMULS(d, a, 1.5);
  CHECK(d, A * 1.5f);
  TDIVS(d, a, 4);
  CHECK(d, A / 4);
  TDIVS(d, 4, a);
  CHECK(d, 4 / A);
  TMINS(d, a, 1);
  CHECK(d, smaller(A, 1.0f));
  TMAXS(d, a, 1);
  CHECK(d, larger(A, 1.0f));
  TFMODS(d, a, 2);
  CHECK(d, A - int(A / 2) * 2);
  TREMS(d, a, 2, tmp);
  CHECK(d, A - (int(A / 2 + 100) - 100) * 2);
  TLRELU(d, a, 0.25f);
  CHECK(d, A > 0 ? A : A / 4);
  TADDSC(d, a, 2, b);
  CHECK(d, A + 2 + i + j);
  TSUBSC(d, a, 2, b);
  CHECK(d, A - 2 + i + j);

  FILL(a, 1 << 2 * j);
  TSQRT(d, a);
  CHECK(d, 1 << j);
  TRSQRT(d, a);
  CHECK(d, 1.0f / (1 << j));
  TRSQRT<RsqrtAlgorithm::HIGH_PRECISION>(d, a, tmp);
  CHECK(d, 1.0f / (1 << j));
  TLOG(d, a);
  CHECK_NEAR(d, 1.3862944f * j);
  FILL(a, 0.6931472f * j);
  TEXP(d, a);
  CHECK_NEAR(d, 1 << j);
}
