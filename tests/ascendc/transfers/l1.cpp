// The ways into and out of L1.
#include "tensors.h"

constexpr uint32_t bytes = 4096;

#if __NPU_ARCH__ == 3510
#define CORES __mix__(1, 2)

__aicore__ void meet() {
  settle();
  SyncAll<false>();
}

/// a5 has no way from L1 to GM but through UB. The halves go through different vector cores.
__aicore__ void store(GM_ADDR result, const LocalTensor<uint8_t> &l1) {
  constexpr uint32_t share = bytes / 2;
  const LocalTensor<uint8_t> ub(TPosition::VECCALC, 0, share);
  DataCopyL1ToUB(ub, l1, share);
  DataCopyL1ToUB<uint8_t, 1>(ub, l1[share], DataCopyParams(share / 64, 1, 1, 1));
  DataCopyL1ToUB<uint8_t, 1>(ub[32], l1[share + 32], DataCopyParams(share / 64, 1, 1, 1));
  meet();
  if ASCEND_IS_AIV
    DataCopy(gm<uint8_t>(result)[GetSubBlockIdx() * share], ub, share);
}
#else
#define CORES __cube__

__aicore__ void meet() { settle(); }

__aicore__ void store(GM_ADDR result, const LocalTensor<uint8_t> &l1) {
  DataCopy(gm<uint8_t>(result), l1, bytes);
}
#endif

/// Lets `write` change a copy of `result` in L1, so that the gaps which it leaves show too.
template <typename T, typename Write>
__aicore__ void editInL1(GM_ADDR result, Write write) {
  const LocalTensor<uint8_t> l1(TPosition::A1, 0, bytes);
  DataCopy(l1, gm<uint8_t>(result), bytes);
  meet();
  write(l1.ReinterpretCast<T>());
  meet();
  store(result, l1);
  meet();
}

__global__ CORES void l1(GM_ADDR x, GM_ADDR gaps, GM_ADDR asNz, GM_ADDR bytesAsNz,
                         GM_ADDR wordsAsNz, GM_ADDR fractals, GM_ADDR filled, GM_ADDR filledFloats,
                         GM_ADDR backwards, GM_ADDR gapsOut, GM_ADDR fromDn, GM_ADDR grid,
                         GM_ADDR padded, GM_ADDR fromUb) {
  const GlobalTensor<int16_t> from = gm<int16_t>(x);
  editInL1<int16_t>(gaps, [&](auto to) { DataCopy(to, from[1], DataCopyParams(3, 2, 1, 3)); });
  editInL1<int16_t>(asNz, [&](auto to) { DataCopy(to, from, {2, 5, 24, 300, 50, 32, 2, 192}); });
  editInL1<int8_t>(bytesAsNz, [&](auto to) {
    DataCopy(to, gm<int8_t>(x), Nd2NzParams(1, 20, 70, 0, 75, 32, 1, 0));
  });
  editInL1<int32_t>(wordsAsNz, [&](auto to) {
    DataCopy(to, gm<int32_t>(x), Nd2NzParams(1, 9, 19, 0, 19, 16, 1, 0));
  });
  editInL1<int16_t>(fractals, [&](auto to) { LoadData(to, from, {1, 3, 1, 0, 1, false, 0}); });
  editInL1<int16_t>(filled, [&](auto to) { Fill(to[16], {3, 2, 4, -5}); });
  editInL1<float>(filledFloats, [&](auto to) { InitConstValue(to, {2, 3, 1, 2.5F}); });

#if __NPU_ARCH__ == 3510
  editInL1<int16_t>(
      fromDn, [&](auto to) { DataCopy(to, from, Dn2NzParams(2, 5, 23, 200, 7, 32, 2, 192)); });
  editInL1<int16_t>(
      grid, [&](auto to) { LoadData(to, from, LoadData2DParamsV2(1, 1, 2, 2, 3, 4, false, 0)); });
  editInL1<int16_t>(padded, [&](auto to) {
    DataCopyPad(to, from, DataCopyExtParams(3, 38, 4, 1, 0), {true, 2, 3, -7});
  });
  editInL1<int16_t>(fromUb, [&](auto to) {
    if (g_coreType == AIC || GetSubBlockIdx() != 0)
      return;
    const LocalTensor<int16_t> source = inUb<int16_t>(x, 512);
    DataCopy(to, source, 64);
    DataCopy(to[256], source, DataCopyParams(3, 2, 1, 3));
    DataCopy(to[1024], source, Nd2NzParams(1, 16, 32, 0, 32, 16, 1, 0));
  });
#else
  editInL1<int16_t>(
      backwards, [&](auto to) { LoadData(to, from, LoadData2DParams(7, 3, 2, 0, 0, false, 1)); });
  const LocalTensor<int16_t> source(TPosition::B1, 0, 256);
  DataCopy(source, from, 256);
  settle();
  DataCopy(gm<int16_t>(gapsOut), source, DataCopyParams(2, 3, 4, 2));
#endif
}
