// a5 applies the ReLU of a TEXTRACT into vec only if an AccToVecMode is given.
// ;; run: --arch a5 --core mixed --strict -D NAMED=1
// ;; run: --arch a5 --core mixed -D NAMED=0
// ;; expect-findings: device-differs
#include <pto/pto-inst.hpp>
using namespace pto;

__global__ AICORE void rectify() {
  using Sums = TileAcc<float, 16, 16>;
  using Rows = Tile<TileType::Vec, float, 16, 16>;
  Tile<TileType::Mat, half, 16, 16, BLayout::ColMajor, 16, 16, SLayout::RowMajor> plus, minus;
  TileLeft<half, 16, 16> a;
  TileRight<half, 16, 16> b;
  Sums sums;
  Rows rows;
  TASSIGN(plus, 0);
  TASSIGN(minus, 512);
  TASSIGN(a, 0);
  TASSIGN(b, 0);
  TASSIGN(sums, 0);
  TASSIGN(rows, 0);
#ifdef __DAV_CUBE__
  TEXPANDS(plus, half(1));
  TEXPANDS(minus, half(-1));
  pipe_barrier(PIPE_ALL);
  TMOV(a, plus);
  TMOV(b, minus);
  pipe_barrier(PIPE_ALL);
  TMATMUL(sums, a, b);
  pipe_barrier(PIPE_ALL);
  if constexpr (NAMED)
    TEXTRACT<Rows, Sums, AccToVecMode::SingleModeVec0, ReluPreMode::NormalRelu>(rows, sums, 0, 0);
  else
    TEXTRACT<Rows, Sums, ReluPreMode::NormalRelu>(rows, sums, 0, 0);
#endif
}
