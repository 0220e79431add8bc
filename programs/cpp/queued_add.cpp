// z = x + y in Ascend C. Each queue has two buffers, so one piece is loaded while the one before is
// added and stored. The blocks take the pieces in turn, and the last piece may be short.
#include "kernel_operator.h"

using namespace AscendC;

#ifndef PIECE
#define PIECE 512
#endif

class QueuedAdd {
public:
  __aicore__ QueuedAdd(TPipe &pipe, __gm__ float *x, __gm__ float *y, __gm__ float *z) {
    xGm.SetGlobalBuffer(x);
    yGm.SetGlobalBuffer(y);
    zGm.SetGlobalBuffer(z);
    pipe.InitBuffer(xQueue, 2, PIECE * sizeof(float));
    pipe.InitBuffer(yQueue, 2, PIECE * sizeof(float));
    pipe.InitBuffer(zQueue, 2, PIECE * sizeof(float));
  }

  __aicore__ void CopyIn(uint32_t at, uint32_t count) {
    const DataCopyExtParams bytes(1, count * sizeof(float), 0, 0, 0);
    const LocalTensor<float> x = xQueue.AllocTensor<float>();
    const LocalTensor<float> y = yQueue.AllocTensor<float>();
    DataCopyPad(x, xGm[at], bytes, {});
    DataCopyPad(y, yGm[at], bytes, {});
    xQueue.EnQue(x);
    yQueue.EnQue(y);
  }

  __aicore__ void Compute(uint32_t count) {
    LocalTensor<float> x = xQueue.DeQue<float>();
    LocalTensor<float> y = yQueue.DeQue<float>();
    const LocalTensor<float> z = zQueue.AllocTensor<float>();
    Add(z, x, y, count);
    zQueue.EnQue(z);
    xQueue.FreeTensor(x);
    yQueue.FreeTensor(y);
  }

  __aicore__ void CopyOut(uint32_t at, uint32_t count) {
    LocalTensor<float> z = zQueue.DeQue<float>();
    DataCopyPad(zGm[at], z, DataCopyExtParams(1, count * sizeof(float), 0, 0, 0));
    zQueue.FreeTensor(z);
  }

private:
  GlobalTensor<float> xGm, yGm, zGm;
  TQue<TPosition::VECIN, 2> xQueue, yQueue;
  TQue<TPosition::VECOUT, 2> zQueue;
};

__global__ __vector__ void queued_add(__gm__ float *x, __gm__ float *y, __gm__ float *z,
                                      uint32_t n) {
  TPipe pipe;
  QueuedAdd add(pipe, x, y, z);
  for (uint32_t at = GetBlockIdx() * PIECE; at < n; at += GetBlockNum() * PIECE) {
    const uint32_t count = min(n - at, PIECE);
    add.CopyIn(at, count);
    add.Compute(count);
    add.CopyOut(at, count);
  }
}
