// On a2a3 TSCATTER is a scalar loop between flags from and to v, and TTRI ends with a barrier.
// ;; run:
// ;; run: -D EARLY_STORE
// ;; expect-findings: pipe-race
#include "fixture.h"

__global__ AICORE void scatter(__gm__ int32_t *out) {
  using Row = Vec<int32_t, 1, 8>;
  Row ones, indices, spread;
  place(ones, indices, spread);
  TCI<Row, int32_t, 1>(indices, 7);
  TTRI<Row, 0>(ones, 1);
  TADDS(ones, ones, 1);
  TSCATTER(spread, ones, indices);
  assert(spread.GetValue(0) == 1 && spread.GetValue(7) == 2);
#ifndef EARLY_STORE
  set_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
  wait_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
#endif
  GlobalTensor<int32_t, Shape<1, 1, 1, 1, 8>, Stride<1, 1, 1, 8, 1>> result(out);
  TSTORE(result, spread);
}
