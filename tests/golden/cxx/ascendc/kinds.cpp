// A kernel says which cores it has, and may say so for each tiling key.
#include "kernel_operator.h"

using namespace AscendC;

__global__ __aicore__ void kinds() {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  KERNEL_TASK_TYPE(1, KERNEL_TYPE_AIC_ONLY);
  KERNEL_TASK_TYPE(2, KERNEL_TYPE_MIX_AIC_1_1);
  KERNEL_TASK_TYPE(3, KERNEL_TYPE_MIX_AIC_1_2);
  if (TILING_KEY_IS(3))
    SyncAll<false>();
  if (GetBlockIdx() == GetBlockNum() * GetTaskRatio() - 1 &&
      (g_coreType == AIV || TILING_KEY_IS(1)))
    printf("key %d ends with %s core %ld\n", TILING_KEY_VAR, g_coreType == AIC ? "cube" : "vector",
           GetBlockIdx());
}

// ;; run: --blocks 3 -D TILING_KEY_VAR=0
// ;; run: --blocks 3 -D TILING_KEY_VAR=1
// ;; run: --blocks 3 -D TILING_KEY_VAR=2
// ;; run: --blocks 3 -D TILING_KEY_VAR=3
// ;; output:
// ;; key 0 ends with vector core 2
// ;; key 1 ends with cube core 2
// ;; key 2 ends with vector core 2
// ;; key 3 ends with vector core 5
