// Each vector core of a mixed kernel writes its numbers to a row of z.
#include "kernel_operator.h"

using namespace AscendC;

__global__ __aicore__ void coreNumbers(__gm__ int64_t *z) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_2);
  if ASCEND_IS_AIV {
    const LocalTensor<int64_t> row(TPosition::VECCALC, 0, 8);
    const int64_t numbers[8] = {GetBlockIdx(),    GetBlockNum(),  GetSubBlockIdx(),
                                GetSubBlockNum(), GetTaskRatio(), GetTaskRation()};
    for (int index = 0; index < 8; ++index)
      row.SetValue(index, numbers[index]);
    PipeBarrier<PIPE_ALL>();
    GlobalTensor<int64_t> zGm;
    zGm.SetGlobalBuffer(z);
    DataCopy(zGm[8 * GetBlockIdx()], row, 8);
  }
}
