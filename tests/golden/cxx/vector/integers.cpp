// The elementwise instructions on integers, against the same formulas in scalar code.
// ;; run: --arch a2a3
// ;; run: --arch a5
#include "fixture.h"

#define A (7 * i - 3 * j + 2)
#define B (i + j % 2)

__global__ AICORE void integers() {
  Part<int16_t> a, b, d, tmp;
  Part<int32_t> wide, wideTmp;
  Part<half> scaled;
  place(a, b, d, tmp, wide, wideTmp, scaled);
  FILL(a, A);
  FILL(b, B);
  TAND(d, a, b);
  CHECK(d, A & B);
  TOR(d, a, b);
  CHECK(d, A | B);
  TXOR(d, a, b, tmp);
  CHECK(d, A ^ B);
  TNOT(d, a);
  CHECK(d, ~A);
  TSHL(d, a, b);
  CHECK(d, A * (1 << B));
  TSHR(d, a, b);
  CHECK(d, A >> B);
  TPOW(d, a, b, tmp);
  CHECK(d, (B > 0 ? A : 1) * (B > 1 ? A : 1) * (B > 2 ? A : 1));
  TANDS(d, a, 6);
  CHECK(d, A & 6);
  TORS(d, a, 6);
  CHECK(d, A | 6);
  TXORS(d, a, 6, tmp);
  CHECK(d, A ^ 6);
  TSHLS(d, a, 2);
  CHECK(d, A * 4);
  TSHRS(d, a, 2);
  CHECK(d, A >> 2);
  TPOWS(d, a, 2, tmp);
  CHECK(d, A * A);
  TDIVS(d, a, 3);
  CHECK(d, A / 3);

  FILL(wide, A);
  TADDDEQRELU(scaled, wide, wide, 0.25f, wideTmp);
  CHECK(scaled, larger(A * 0.5f, 0.0f));
}
