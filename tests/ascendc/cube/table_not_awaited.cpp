// The fixpipe fetches the scales from L1 before they have arrived there.
#include "product.h"

constexpr int m = 16, n = 32, k = 32;

__global__ __cube__ void dequantise(GM_ADDR a, GM_ADDR bT, GM_ADDR scales, GM_ADDR c) {
  loadFactors<int8_t>(a, bT, m, n, k);
  const LocalTensor<int32_t> sums = multiply<int8_t>(m, n, k);
  const LocalTensor<uint64_t> staged(TPosition::C1, 8192, n);
  const LocalTensor<uint64_t> table(TPosition::C2PIPE2GM, 0, n);
  SetFixpipeNz2ndFlag(1, 0, 0);
  DataCopy(staged, gm<uint64_t>(scales), n); // <-
#if FIXED
  SetFlag<HardEvent::MTE2_FIX>(EVENT_ID0);
  WaitFlag<HardEvent::MTE2_FIX>(EVENT_ID0);
#endif
  DataCopy(table, staged, n); // <-
  SetFixPipeConfig(table);
  PipeBarrier<PIPE_FIX>();
  DataCopy(gm<half>(c), sums, {n, m, n, m, VDEQF16, 0, false, true});
}
