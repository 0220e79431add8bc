// Every core of a mixed kernel reads what the others wrote before each kind of barrier.
// ;; run: --blocks 2 --strict --allow input
// ;; run: --blocks 2 --strict --allow input --arch a5
#include "support.h"

#include <pto/npu/a2a3/custom/TSyncCVID.hpp>

#ifdef __DAV_CUBE__
constexpr bool onCube = true;
#else
constexpr bool onCube = false;
#endif

extern "C" __global__ void barriers(int32_t *slots, int32_t *counters, uint8_t *mailboxes) {
  // The cube cores are 0 and 1, and the vector cores 2 to 5.
  const int core = onCube ? get_block_idx() : 2 + 2 * get_block_idx() + get_subblockid();
  int round = 0;
  const auto exchange = [&](int first, int last, auto barrier) {
    int32_t *row = slots + 6 * 16 * ++round;
    fill(row + 16 * core, 1, [&](int) { return 10 * round + core; });
    barrier();
    for (int other = first; other <= last && first <= core && core <= last; ++other)
      expect(row + 16 * other, 1, [&](int) { return 10 * round + other; });
  };
  Matrix<int32_t, 1, 16> everyone(counters), some(counters + 16);
  exchange(2, 5, [] { SYNCALL(); });
  exchange(0, 1, [] { SYNCALL<SyncCoreType::AICOnly>(); });
  exchange(0, 5, [] { SYNCALL<SyncCoreType::Mix>(); });
  exchange(0, 5, [&] { SYNCALL<SyncAllMode::Soft, SyncCoreType::Mix>(everyone); });
  exchange(2, 4, [&] {
    if (core < 5)
      SYNCALL<SyncAllMode::Soft>(some, 3);
  });
  exchange(0, 1, [] {
    ffts_cross_core_sync(onCube ? PIPE_FIX : PIPE_MTE3, getFFTSMsg(0, 5));
    wait_flag_dev(5);
  });
  assert(TSYNC_CVID(get_block_idx(), mailboxes) == get_block_idx());
}
