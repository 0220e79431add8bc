// On a2a3 these instructions have a barrier before they read `a`, but after they read the column
// and after they first write their result.
// ;; run:
// ;; run: -D LATE_COLUMN
// ;; expect-findings: pipe-race
// ;; run: -D BUSY_RESULT
// ;; expect-findings: pipe-race
#include "fixture.h"

__global__ AICORE void openingBarrier() {
  Part<float> a, b, c, d;
  Column<float> column;
  place(a, b, c, d, column);
  FILL(column, 1 << i);
  FILL(c, 1);
#ifdef LATE_COLUMN
  TEXPANDS(column, 2);
#endif
  auto filled = withGaps(a);
  TEXPANDS(filled, 8);
  TROWEXPANDDIV(b, a, column);
#ifdef BUSY_RESULT
  TADDS(d, c, 1);
#endif
  TRECIP(c, b);
  TDIVS(d, c, 2);
#ifndef LATE_COLUMN
  CHECK(d, (1 << i) / 16.0f);
#endif
}
