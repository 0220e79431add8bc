// Ascend C with buffers whose size is an argument.
// trim: --arg n=64 --arg piece=64 --allow input
// then: --arg n=1024 --arg piece=128 --allow input
#include "kernel_operator.h"

using namespace AscendC;

__global__ __vector__ void twice(__gm__ float *x, __gm__ float *y, uint32_t n, uint32_t piece) {
  TPipe pipe;
  TQue<TPosition::VECIN, 2> in;
  TQue<TPosition::VECOUT, 2> out;
  GlobalTensor<float> from, to;
  from.SetGlobalBuffer(x);
  to.SetGlobalBuffer(y);
  pipe.InitBuffer(in, 2, piece * sizeof(float));
  pipe.InitBuffer(out, 2, piece * sizeof(float));
  for (uint32_t at = 0; at < n; at += piece) {
    LocalTensor<float> a = in.AllocTensor<float>();
    DataCopy(a, from[at], piece);
    AscendC::PipeBarrier<PIPE_ALL>(); // <- goes
    in.EnQue(a);
    a = in.DeQue<float>();
    LocalTensor<float> b = out.AllocTensor<float>();
    Add(b, a, a, piece);
    SetFlag<HardEvent::V_MTE3>(EVENT_ID4);  // <- goes
    WaitFlag<HardEvent::V_MTE3>(EVENT_ID4); // <- goes
    out.EnQue(b);
    in.FreeTensor(a);
    b = out.DeQue<float>();
    DataCopy(to[at], b, piece);
    out.FreeTensor(b);
    PipeBarrier<PIPE_ALL>(); // <- goes
  }
}
