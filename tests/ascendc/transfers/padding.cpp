// DataCopyPad, and the modes of a5 that go with it.
#include "tensors.h"

#if __NPU_ARCH__ == 3510
__aicore__ void copyInLoops(GM_ADDR x, GM_ADDR loopsIn, GM_ADDR loopsOut) {
  const GlobalTensor<int16_t> from = gm<int16_t>(x), to = gm<int16_t>(loopsOut);
  editInUb<int16_t>(loopsIn, 512, [&](auto ub) {
    SetLoopModePara({2, 3, 40, 64, 100, 160}, DataCopyMVType::OUT_TO_UB);
    DataCopyPad(ub, from, DataCopyExtParams(1, 20, 0, 0, 0), {true, 0, 6, -1});
    DataCopy(ub[256], from, 16);
    ResetLoopModePara(DataCopyMVType::OUT_TO_UB);
  });
  const LocalTensor<int16_t> source = inUb<int16_t>(x, 256);
  SetLoopModePara({3, 2, 32, 34, 128, 200}, DataCopyMVType::UB_TO_OUT);
  DataCopyPad(to, source, DataCopyExtParams(1, 10, 0, 0, 0));
  DataCopy(to[256], source, 16);
  ResetLoopModePara(DataCopyMVType::UB_TO_OUT);
  DataCopy(to[496], source, 16);
}
#endif

__global__ __vector__ void padding(GM_ADDR x, GM_ADDR padded, GM_ADDR paddedBytes,
                                   GM_ADDR paddedFloats, GM_ADDR paddedLongs, GM_ADDR preset,
                                   GM_ADDR unpadded, GM_ADDR stored, GM_ADDR compactIn,
                                   GM_ADDR compactOut, GM_ADDR repeated, GM_ADDR loopsIn,
                                   GM_ADDR loopsOut) {
  const GlobalTensor<int16_t> from = gm<int16_t>(x);
  // Without padding, the rest of each block means nothing, so only the data goes back.
  const LocalTensor<int16_t> rows(TPosition::VECIN, 4096, 96);
  DataCopyPad(rows, from[1], DataCopyExtParams(3, 42, 6, 0, 0), DataCopyPadExtParams<int16_t>());
  settle();
  DataCopyPad(gm<int16_t>(unpadded), rows, DataCopyExtParams(3, 42, 0, 0, 0));

  editInUb<int16_t>(padded, 256, [&](auto ub) {
    DataCopyPad(ub, from, DataCopyExtParams(3, 38, 4, 1, 0), {true, 2, 3, -7});
  });
  editInUb<int8_t>(paddedBytes, 256, [&](auto ub) {
    DataCopyPad(ub, gm<int8_t>(x), DataCopyParams(2, 47, 1, 1), DataCopyPadParams(true, 5, 0, 3));
  });
  editInUb<float>(paddedFloats, 64, [&](auto ub) {
    DataCopyPad(ub, gm<float>(x), {2, 20, 0, 0, 0}, {true, 0, 3, 1.5F});
  });
  editInUb<int64_t>(paddedLongs, 32, [&](auto ub) {
    DataCopyPad(ub, gm<int64_t>(x), {2, 40, 8, 0, 0}, {true, 1, 2, 0});
  });
  editInUb<int16_t>(preset, 256, [&](auto ub) {
    SetPadValue<int16_t>(77);
    DataCopyPad(ub, from, DataCopyExtParams(2, 24, 0, 0, 0), {false, 1, 3, 5});
  });

  const LocalTensor<int16_t> source = inUb<int16_t>(x, 256);
  DataCopyPad(gm<int16_t>(stored)[1], source, DataCopyExtParams(3, 38, 1, 6, 0));
  DataCopyPad(gm<int16_t>(stored)[128], source, DataCopyParams(2, 10, 0, 2));

#if __NPU_ARCH__ == 3510
  DataCopyPad<int16_t, PaddingMode::Compact>(gm<int16_t>(compactOut), source, {3, 20, 0, 4, 0});
  editInUb<int16_t>(compactIn, 256, [&](auto ub) {
    DataCopyPad<int16_t, PaddingMode::Compact>(ub, from, {3, 20, 4, 0, 0}, {true, 0, 0, -2});
  });
  editInUb<int16_t>(repeated, 256, [&](auto ub) {
    DataCopyPad(ub, from, DataCopyExtParams(3, 48, -48, 1, 0), {true, 0, 8, 0});
  });
  copyInLoops(x, loopsIn, loopsOut);
#endif
}
