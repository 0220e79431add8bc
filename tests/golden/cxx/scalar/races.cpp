// A load that races is no poll, though it is volatile, steers a loop or is asserted in one.
// ;; run: --blocks 2 --arg way=0
// ;; expect-findings: core-race
// ;; run: --blocks 2 --arg way=1
// ;; expect-findings: core-race
// ;; run: --blocks 2 --arg way=2
// ;; expect-findings: core-race
// ;; run: --blocks 2 --arg way=3
// ;; expect-findings: core-race
// ;; run: --blocks 2 --arg way=4
// ;; expect-findings: core-race
// ;; run: --blocks 2 --arg way=5
// ;; expect-findings: core-race
// ;; run: --blocks 2 --arg way=6
// ;; expect-findings: core-race
#include <cassert>
#include <cstring>

__global__ __aicore__ void races(__gm__ int *words, __gm__ int *out, int way) {
  if (get_block_idx() == 0) {
    words[0] = 3;
    dcci(words, SINGLE_CACHE_LINE);
    return;
  }
  volatile int *shared = words;
  int local[4] = {};
  int total = 0;
  switch (way) {
  case 0:
    total = *shared;
    break;
  case 1:
    for (int i = 0; i < *shared; ++i)
      total += i;
    break;
  case 2:
    while (shared[total] != 0)
      ++total;
    break;
  case 3:
    for (int i = 0; i < 4; ++i)
      assert(*shared <= 3);
    break;
  case 4:
    total = std::strlen(reinterpret_cast<char *>(words));
    break;
  case 5:
    while (shared[local[way % 4]] != 0)
      ++local[way % 4];
    break;
  default:
    total = (way % 2 ? local : words)[0];
  }
  *out = total;
}
