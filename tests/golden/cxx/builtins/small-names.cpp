// Members and helpers of the tile API that few kernels use.
// ;; run: --arch a5 --arg one=0x3F800000
#include <cassert>
#include <pto/pto-inst.hpp>

using namespace pto;

static_assert(TileRight<half, 32, 32>::getInnerRow() == 16);
static_assert(TileLeft<float, 32, 32>::getInnerCol() == 8);
static_assert(GetByteSize<half>(3) == 6 && GetByteSize<float4_e2m1x2_t>(3) == 2);

__global__ AICORE void smallNames(__gm__ float *data, uint32_t one) {
  assert(FloatUnion(one).f == 1 && HalfUnion(one >> 16).f == half(1.875f));

  using Rows = GlobalTensor<float, TileShape2D<float, DYNAMIC, 8>, Stride<1, 1, 1, DYNAMIC, 1>>;
  const Rows rows(data, Rows::defaultShape, {one >> 24});
  assert(rows.GetShape(3) == 1 && rows.GetShape(4) == 8 && rows.GetStride(3) == 63);
}
