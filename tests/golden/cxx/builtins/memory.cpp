// Core indices, the cache, bypass accesses, atomics and buffer mutexes, without the tile API.
// ;; run: --arch a5 --blocks 3
// ;; run: --arch a5 --blocks 3 -D UNCONFIGURED
// ;; expect-findings: assert
#include <cassert>

__global__ __aicore__ void memory(__gm__ uint32_t *words) {
  assert(block_num == 3 && get_block_idx() == block_idx && get_subblockid() < get_subblockdim());
  __gm__ uint32_t *mine = words + 64 * block_idx;
  mine[0] = 5;
  dcci(mine, SINGLE_CACHE_LINE, CACHELINE_OUT);
  dsb(DSB_DDR);
  assert(ld_dev(mine, 0) == 5);
  st_dev(12, mine, 4);
  dsb(DSB_ALL);
  assert(atomicAdd(mine + 1, 2) == 12 && atomicSub(mine + 1, 4) == 14);
  assert(atomicMax(mine + 1, 11) == 10 && atomicMin(mine + 1, 6) == 11);
  assert(atomicOr(mine + 1, 1) == 6 && atomicAnd(mine + 1, 5) == 7 && atomicXOr(mine + 1, 6) == 5);
  assert(atomicInc(mine + 1, 3) == 3 && atomicDec(mine + 1, 8) == 0);
  assert(atomicCAS(mine + 1, 8, 20) == 8 && atomicExch(mine + 1, 30) == 20);
  dcci(nullptr, cache_line_t::ENTIRE_DATA_CACHE);
  assert(mine[1] == 30);

#ifndef UNCONFIGURED
  set_st_atomic_cfg(ATOMIC_S32, ATOMIC_SUM);
#endif
  st_atomic<int32_t>(7, (__gm__ int32_t *)mine + 32);
  dsb(DSB_DDR);
  assert(ld_dev(mine + 32, 0) == 7);

  get_buf(PIPE_V, 3, false);
  rls_buf(PIPE_V, 3, false);
  for (const int64_t start = get_sys_cnt(); get_sys_cnt() - start < 5;) {
  }
}
