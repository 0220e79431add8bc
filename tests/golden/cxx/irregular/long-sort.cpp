// Of a long row, only the short last run goes through the tmp. The rest of it may lie past UB.
// ;; run: --arch a5
#include "fixture.h"

__global__ AICORE void longSort() {
  Vec<float, 1, 2080, 1, 2050> values, tmp;
  Vec<uint32_t, 1, 2080, 1, 2050> indices;
  Vec<float, 1, 4160, 1, 4100> records;
  place(values, indices, records);
  TASSIGN(tmp, PTO_UBUF_SIZE_BYTES - 128);
  fill(values, 2050, [](int i) { return i; });
  fill(indices, 2050, [](int) { return 0; });
  TSORT32(records, values, indices, tmp);
  pipe_barrier(PIPE_ALL);
  assert(records.GetValue(0) == 31 && records.GetValue(4096) == 2049);
}
