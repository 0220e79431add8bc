// The elementwise instructions on floats, against the same formulas in scalar code.
// ;; run: --arch a2a3
// ;; run: --arch a5
#include "fixture.h"

#define A (3.0f * i - 2 * j + 0.5f)
#define B (j % 2 ? 2.0f : -4.0f)

__global__ AICORE void floats() {
  Part<float> a, b, d, tmp;
  Part<half> narrow;
  Part<uint8_t, 4> bytes;
  place(a, b, d, tmp, narrow, bytes);
  FILL(a, A);
  FILL(b, B);
  TADD(d, a, b);
  CHECK(d, A + B);
  TSUB(d, a, b);
  CHECK(d, A - B);
  TMUL(d, a, b);
  CHECK(d, A * B);
  TDIV<DivAlgorithm::HIGH_PRECISION>(d, a, b);
  CHECK(d, A / B);
  TMIN(d, a, b);
  CHECK(d, smaller(A, B));
  TMAX(d, a, b);
  CHECK(d, larger(A, B));
  TFMOD(d, a, b);
  CHECK(d, A - int(A / B) * B);
  TREM(d, a, b, tmp);
  CHECK(d, A - (int(A / B + 100) - 100) * B);
  TPRELU(d, a, b, bytes);
  CHECK(d, A > 0 ? A : A * B);
  TADDC(d, a, b, a);
  CHECK(d, A + B + A);
  TSUBC(d, a, b, a);
  CHECK(d, A - B + A);
  TSUBRELU(d, a, b);
  CHECK(d, larger(A - B, 0.0f));
  TADDRELUCONV(narrow, a, b);
  CHECK(narrow, larger(A + B, 0.0f));
  TSUBRELUCONV(narrow, a, b);
  CHECK(narrow, larger(A - B, 0.0f));

  auto filled = withGaps(d);
  TEXPANDS(filled, 3);
  CHECK(d, 3);
  TMULADDDST(d, a, b);
  CHECK(d, A * B + 3);
  FILL(d, 3);
  TFUSEDMULADD(d, a, b);
  CHECK(d, A * 3 + B);
  FILL(d, 3);
  TFUSEDMULADDRELU(d, a, b);
  CHECK(d, larger(A * 3 + B, 0.0f));
  FILL(d, 3);
  TAXPY(d, a, 2);
  CHECK(d, A * 2 + 3);

  TABS(d, a);
  CHECK(d, larger(A, -A));
  TNEG(d, a);
  CHECK(d, -A);
  TRELU(d, a);
  CHECK(d, larger(A, 0.0f));
  TRECIP(d, b);
  CHECK(d, 1 / B);
}
