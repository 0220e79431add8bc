// On a2a3 a row reduction ends with a barrier, and TSHL runs on the scalar unit. TADD does neither.
// ;; run:
// ;; run: -D PLAIN
// ;; expect-findings: pipe-race
#include "fixture.h"

__global__ AICORE void innerSync() {
  Part<float> a, tmp;
  Part<float, 3, 1> sums;
  Part<int32_t> bits, shifted;
  place(a, tmp, sums, bits, shifted);
  FILL(a, i + j);
  FILL(bits, j);
#ifdef PLAIN
  TADD(sums, a, a);
#else
  TROWSUM(sums, a, tmp);
#endif
  TMULS(sums, sums, 2);
  TADDS(bits, bits, 1);
  TSHL(shifted, bits, bits);
  assert(shifted.GetValue(2) == 3 << 3);
#ifndef PLAIN
  CHECK(sums, 10 * i + 20);
#endif
}
