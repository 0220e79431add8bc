// A half that only signals or meets the others still runs, and SYNCALL says which cores there are.
// ;; run: --entry signalled
// ;; run: --entry mixed --blocks 2 --show count
// ;; expect-line: count = 6
// ;; run: --entry cubes --blocks 2 --show count
// ;; expect-line: count = 2
#include "support.h"

extern "C" __global__ void signalled(int32_t *out) {
#ifdef __DAV_CUBE__
  ffts_cross_core_sync(PIPE_FIX, getFFTSMsg(CV_CORES_SYNC, 3));
#else
  wait_flag_dev(3);
  assert(get_subblockdim() == 2);
  out[16 * get_subblockid()] = 1;
#endif
}

extern "C" __global__ void mixed(int32_t *count) {
  Matrix<int32_t, 1, 1> counter(count);
  SYNCALL<SyncAllMode::Soft, SyncCoreType::Mix>(counter);
}

extern "C" __global__ void cubes(int32_t *count) {
  Matrix<int32_t, 1, 1> counter(count);
  SYNCALL<SyncAllMode::Soft, SyncCoreType::AICOnly>(counter);
}
