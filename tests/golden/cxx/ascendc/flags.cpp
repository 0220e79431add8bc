// Each way to order two pipes: without it, the run would report a race.
#include "kernel_operator.h"

using namespace AscendC;

__global__ __vector__ void flags(__gm__ int32_t *out) {
  InitSocState();
  WaitPreTaskEnd();
  GlobalTensor<int32_t> outGm;
  outGm.SetGlobalBuffer(out);
  const LocalTensor<int32_t> x(TPosition::VECCALC, 0, 8);
  AscendCUtils::SetMask<int32_t>(8);
  Duplicate<int32_t, false>(x, 5, MASK_PLACEHOLDER, 1, 1, 8);
  SetFlag<HardEvent::V_MTE3>(EVENT_ID1);
  WaitFlag<HardEvent::V_MTE3>(EVENT_ID1);
  DataCopy(outGm, x, 8);
  TQueSync<PIPE_MTE3, PIPE_V> stored;
  stored.SetFlag(0);
  stored.WaitFlag(0);
  // A vector core has no such pipes, so this does nothing.
  WaitFlag<HardEvent::M_FIX>(EVENT_ID0);
#if __NPU_ARCH__ == 3510
  const MutexID unused = AllocMutexID();
  const MutexID id = AllocMutexID();
  ReleaseMutexID(unused);
  assert(id == 1 && AllocMutexID() == 0);
  Mutex::Lock<PIPE_V>(id);
  Adds(x, x, 2, 8);
  Mutex::Unlock<PIPE_V>(id);
  Mutex::Lock<PIPE_MTE3>(id);
  DataCopy(outGm[8], x, 8);
  Mutex::Unlock<PIPE_MTE3>(id);
#else
  Adds(x, x, 1, 8);
  PipeBarrier<PIPE_ALL>();
  DataCopy(outGm[8], x, 8);
#endif
  SetNextTaskStart();
}

// ;; run: --strict --show out[7:9]
// ;; run: --strict --arch a5 --show out[7:9]
// ;; output:
// ;; out[7:9] = {5, 6}
// ;; out[7:9] = {5, 7}
