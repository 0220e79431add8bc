// Pools cut their buffers from a range of their own, which they may share.
#include "kernel_operator.h"

using namespace AscendC;

/// Leaves a block free before each buffer.
class SparsePool {
public:
  SparsePool() { Init(); }
  void InitBuffer(TBuf<> &buffer, uint32_t bytes) {
    const TBufHandle handle = GetBufHandle(GetCurBufSize());
    buffer.InitStartBufHandle(handle, 1, bytes);
    buffer.InitBufHandle(this, 0, handle, GetCurAddr() + 32, bytes);
    SetCurAddr(GetCurAddr() + 32 + bytes);
    SetCurBufSize(GetCurBufSize() + 1);
  }
  EXTERN_IMPL_BUFPOOL(SparsePool, TPosition::VECCALC, 2);
};

__global__ __vector__ void pools() {
  TPipe pipe;
  TBufPool<TPosition::VECCALC> outer, twin, inner, innerTwin;
  SparsePool sparse;
  pipe.InitBufPool(outer, 1024);
  pipe.InitBufPool(twin, 512, outer);
  pipe.InitBufPool(sparse, 256);

  TQue<TPosition::VECIN, 1> queue;
  TBuf<> buffer;
  outer.InitBuffer(queue, 2, 100);
  outer.InitBufPool(inner, 128);
  outer.InitBufPool(innerTwin, 64, inner);
  innerTwin.InitBuffer(buffer, 64);
  assert(buffer.AllocTensor<half>().GetPhyAddr() == 256);
  buffer.EnQue(buffer.Get<half>());
  buffer.FreeTensor(buffer.DeQue<half>());

  queue.FreeTensor(queue.AllocTensor<half>());
  assert(pipe.FetchEventID(HardEvent::V_MTE2) == 1);
  outer.Reset();
  assert(pipe.FetchEventID(HardEvent::V_MTE2) == 0);
  twin.InitBuffer(buffer, 64);
  assert(buffer.Get<half>().GetPhyAddr() == 0);
  sparse.InitBuffer(buffer, 64);
  assert(buffer.Get<half>().GetPhyAddr() == 1024 + 32);

  // The pool awaits this flag when it ends.
  twin.InitBuffer(queue, 1, 32);
  queue.template FreeTensor(queue.AllocTensor<half>());

  LocalTensor<uint8_t> rest;
  PopStackBuffer<uint8_t, TPosition::LCM>(rest);
  assert(rest.GetPhyAddr() == 1280 && rest.GetSize() == 192 * 1024 - 1280);
}

// ;; run: --strict
