// Without a tmp, a row broadcast on a2a3 spreads its column over the bytes from 184 KiB of UB on.
// ;; run: --arch a2a3
// ;; expect-findings: tile-overlap
// ;; run: --arch a5
#include "fixture.h"

__global__ AICORE void reservedEnd() {
  Part<float> a;
  Column<float> column;
  Part<float, 1, 8> bystander;
  place(a, column);
  TASSIGN(bystander, 184 * 1024);
  FILL(a, 0);
  FILL(column, 5);
  FILL(bystander, 7);
  TROWEXPANDADD(a, a, column);
  CHECK(bystander, 7);
}
