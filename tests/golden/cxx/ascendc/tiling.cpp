// Tiling data and lists of tensors come from GM, where this kernel first puts them.
#include "kernel_operator.h"

using namespace AscendC;

struct Steps {
  uint32_t rows, cols;
};
struct Tiling {
  uint64_t total;
  Steps steps;
};

__global__ __vector__ void tiling(GM_ADDR data, GM_ADDR workspace) {
  REGISTER_TILING_DEFAULT(Tiling);
  *reinterpret_cast<Tiling *>(data) = {1000, {16, 64}};
  GET_TILING_DATA(all, data);
  GET_TILING_DATA_WITH_STRUCT(Steps, steps, data + 8);
  GET_TILING_DATA_MEMBER(Tiling, steps, member, data);
  assert(all.total == 1000 && steps.rows == 16 && member.cols == 64);

  SetSysWorkspaceForce(data);
  assert(GetSysWorkSpacePtr() == data);
  SetSysWorkspace(workspace);
  assert(GetSysWorkSpacePtr() == workspace &&
         GetUserWorkspace(workspace) == workspace + (16 << 20));

  // Two tensors of two dimensions, and then their addresses.
  const uint64_t words[] = {56, 2, 3, 4, 2 | 1UL << 32, 5, 6, uint64_t(data), uint64_t(data + 8)};
  for (int index = 0; index < 9; ++index)
    reinterpret_cast<uint64_t *>(workspace)[index] = words[index];
  ListTensorDesc list;
  list.Init(workspace);
  assert(list.GetSize() == 2 && *list.GetDataPtr<uint64_t>(0) == 1000);
  uint64_t shape[2];
  TensorDesc<uint32_t> second;
  second.SetShapeAddr(shape);
  list.GetDesc(second, 1);
  assert(second.GetDim() == 2 && second.GetIndex() == 1 && second.GetShape(1) == 6);
  assert(*second.GetDataPtr() == 16 && second.GetDataObj().GetValue(1) == 64);
  dcci(data, ENTIRE_DATA_CACHE);
}

// ;; run: --allow input
