// The scalar unit sees a stale line until it is cleaned, and a bypass never does.
#include "kernel_operator.h"

using namespace AscendC;

__global__ __vector__ void cache(__gm__ uint64_t *box) {
  GlobalTensor<uint64_t> boxGm;
  boxGm.SetGlobalBuffer(box);
  ICachePreLoad(2);
  assert(GetICachePreloadStatus() == 0);
  WriteGmByPassDCache<uint64_t>(box + 16, 1);
  DataSyncBarrier<MemDsbT::DDR>();
  DataCachePreload(boxGm, 128);
  WriteGmByPassDCache<uint64_t>(box + 16, 2);
  DataSyncBarrier<MemDsbT::ALL>();
  assert(ReadGmByPassDCache(box + 16) == 2);
#ifndef STALE
  DataCacheCleanAndInvalid<uint64_t, CacheLine::SINGLE_CACHE_LINE, DcciDst::CACHELINE_OUT>(
      boxGm[16]);
#endif
  printf("%lu\n", boxGm.GetValue(16));

  const LocalTensor<int32_t> local(TPosition::VECCALC, 0, 8);
  local.SetValue(0, 3);
  DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE, DcciDst::CACHELINE_UB>(local);
  assert(local.GetValue(0) == 3);

  uint16_t type = 0;
  uint16_t operation = 1;
  SetStoreAtomicConfig<AtomicDtype::ATOMIC_S32, AtomicOp::ATOMIC_SUM>();
  GetStoreAtomicConfig(type, operation);
  assert(type == 4 && operation == 0);
#if __NPU_ARCH__ == 3510
  WriteGmByPassDCache<uint64_t>(box, 10);
  DataSyncBarrier<MemDsbT::DDR>();
  assert(AtomicAdd(box, 5) == 10 && AtomicMax(box, 20) == 15 && AtomicMin(box, 7) == 20);
  assert(AtomicCas(box, 6, 1) == 7 && AtomicCas(box, 7, 8) == 7 && AtomicExch(box, 9) == 8);
#endif
}

// ;; run: --allow input
// ;; run: --allow input --arch a5
// ;; run: --allow input -D STALE --allow stale-read
// ;; output:
// ;; 2
// ;; 2
// ;; 1
