// printf, DumpTensor and assertions.
#include "kernel_operator.h"

using namespace AscendC;

__global__ __vector__ void printing(__gm__ int32_t *out, int32_t limit) {
  GlobalTensor<int32_t> outGm;
  outGm.SetGlobalBuffer(out);
  const LocalTensor<int32_t> x(TPosition::VECCALC, 0, 8);
  CreateVecIndex(x, 10, 8);
  AscendC::printf("%d and %.2f\n", x.GetValue(1), half(0.25));
  DumpTensor(x, 1, 3);
  DataCopy(outGm, x, 8);
  const uint32_t shape[] = {2, 3};
  DumpTensor(outGm, 2, 6, ShapeInfo(2, shape));
  DumpAccChkPoint(x, 3, 5, 2);
  ascendc_assert(limit != 0);
  ascendc_assert(limit < 5, "the limit is %d\n", limit);
  if (limit == 4)
    Trap();
}

// ;; run: --arg limit=1
// ;; output:
// ;; 11 and 0.25
// ;; DumpTensor: desc=1, dump_size=3
// ;; === [TPRINT Tile] Data Type: int32, Layout: ND, TileType: Vec ===
// ;;   Shape: [1, 3], Valid Shape: [1, 3]
// ;;       10       11       12
// ;; DumpTensor: desc=2, dump_size=6
// ;; === [TPRINT GlobalTensor] Data Type: int32, Layout: ND ===
// ;;   Shape: [1, 1, 1, 2, 3]
// ;;   Batch [0, 0, 0]:
// ;;       10       11       12
// ;;       13       14       15
// ;; DumpTensor: desc=3, dump_size=2
// ;; === [TPRINT Tile] Data Type: int32, Layout: ND, TileType: Vec ===
// ;;   Shape: [1, 2], Valid Shape: [1, 2]
// ;;       15       16
