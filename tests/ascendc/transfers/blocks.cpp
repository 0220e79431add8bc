// DataCopy in whole blocks between GM and UB, plain and atomic.
#include "tensors.h"

/// Each row of `result` meets the start of `x` in another mode.
template <typename T>
__aicore__ void combine(GM_ADDR x, GM_ADDR result) {
  constexpr int count = 32;
  const LocalTensor<T> ub = inUb<T>(x, count);
  const GlobalTensor<T> rows = gm<T>(result);
  SetAtomicAdd<T>();
  DataCopy(rows, ub, count);
  SetAtomicMax<T>();
  DataCopy(rows[count], ub, count);
  SetAtomicMin<T>();
  DataCopyPad(rows[2 * count], ub, DataCopyExtParams(1, count * sizeof(T), 0, 0, 0));
  SetAtomicNone();
  DataCopy(rows[3 * count], ub, count);
  SetAtomicAdd<int32_t>();
  SetAtomicType<T>();
  DataCopy(rows[4 * count], ub, count);
  DisableDmaAtomic();
  DataCopy(rows[5 * count], ub, count);
}

__global__ __vector__ void blocks(GM_ADDR x, GM_ADDR floats, GM_ADDR halves, GM_ADDR bytes,
                                  GM_ADDR counted, GM_ADDR gapsIn, GM_ADDR gapsWithin,
                                  GM_ADDR gapsOut, GM_ADDR floatRows, GM_ADDR halfRows,
                                  GM_ADDR shortRows, GM_ADDR byteRows) {
  const LocalTensor<int16_t> source = inUb<int16_t>(x, 256);
  editInUb<int16_t>(counted, 256, [&](auto ub) {
    DataCopy(ub, gm<int16_t>(x)[3], 48);
    DataCopy(ub[64], source[16], 32);
  });

  editInUb<int16_t>(gapsIn, 256, [&](auto ub) { DataCopy(ub, gm<int16_t>(x), {3, 2, 1, 3}); });
  DataCopyParams gaps;
  gaps.blockCount = 4;
  gaps.blockLen = 1;
  gaps.srcGap = 2;
  gaps.dstStride = 1;
  editInUb<int16_t>(gapsWithin, 256, [&](auto ub) { DataCopy(ub, source, gaps); });
  DataCopy(gm<int16_t>(gapsOut)[1], source, DataCopyParams(2, 3, 4, 2));
  DataCopy(gm<int16_t>(gapsOut), source, DataCopyParams(0, 3, 0, 0));

  combine<float>(floats, floatRows);
  combine<half>(halves, halfRows);
  combine<int16_t>(x, shortRows);
  combine<int8_t>(bytes, byteRows);
}
