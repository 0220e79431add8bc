// A tile without a TASSIGN has no address, and does not share byte 0 with every other such tile.
// ;; run:
// ;; expect-findings: bad-operand
#include "../vector/fixture.h"

__global__ AICORE void unassigned() {
  Part<float> forgotten;
  TEXPANDS(forgotten, 1);
}
