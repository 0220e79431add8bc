// What the kernels of this folder share.
#pragma once

#include "kernel_operator.h"

using namespace AscendC;

template <typename T>
__aicore__ GlobalTensor<T> gm(GM_ADDR start) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer((__gm__ T *)start);
  return tensor;
}

__aicore__ inline void settle() { PipeBarrier<PIPE_ALL>(); }

/// The first `count` elements of `from`, in the upper part of UB.
template <typename T>
__aicore__ LocalTensor<T> inUb(GM_ADDR from, uint32_t count) {
  const LocalTensor<T> ub(TPosition::VECCALC, 65536, count);
  settle();
  DataCopy(ub, gm<T>(from), count);
  settle();
  return ub;
}

/// Lets `write` change a copy of `result` in UB, so that the gaps which it leaves show too.
template <typename T, typename Write>
__aicore__ void editInUb(GM_ADDR result, uint32_t count, Write write) {
  const LocalTensor<T> ub(TPosition::VECCALC, 0, count);
  DataCopy(ub, gm<T>(result), count);
  settle();
  write(ub);
  settle();
  DataCopy(gm<T>(result), ub, count);
  settle();
}
