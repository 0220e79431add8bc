// The library accepts the store of a single row in any layout, but has no code for zz.
// ;; run: --strict -D BOXES=NoneBox
// ;; run: -D BOXES=RowMajor
// ;; expect-findings: device-differs
#include <pto/pto-inst.hpp>
using namespace pto;

__global__ AICORE void storeRow(__gm__ half *out) {
  Tile<TileType::Vec, half, 1, 16> row;
  Tile<TileType::Vec, half, 1, 16, BLayout::RowMajor, 1, 16, SLayout::BOXES> stored;
  GlobalTensor<half, Shape<1, 1, 1, 1, 16>, Stride<16, 16, 16, 16, 1>> to(out);
  TASSIGN(row, 0);
  TASSIGN(stored, 0);
  TEXPANDS(row, half(3));
  pipe_barrier(PIPE_ALL);
  TSTORE(to, stored);
}
