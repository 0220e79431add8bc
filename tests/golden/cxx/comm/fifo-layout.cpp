// On a5 a vector core's push reaches L1 as it is, so plain rows cannot be popped as boxes.
// ;; run: --arch a5 --strict -D BOXED=1
// ;; run: --arch a5 -D BOXED=0
// ;; expect-findings: device-differs
#include "support.h"

using Pipe = TPipe<0, DIR_V2C, 1024, 1, 1, true>;
using Rows = Tile<TileType::Vec, float, 16, 16>;
template <TileType Where>
using Boxes = Tile<Where, float, 16, 16, BLayout::ColMajor, 16, 16, SLayout::RowMajor>;

extern "C" __global__ void layout() {
  Pipe pipe(nullptr, 0, 0);
#ifdef __DAV_CUBE__
  Boxes<TileType::Mat> entry;
  TPOP<Pipe, decltype(entry), TILE_NO_SPLIT>(pipe, entry);
  TFREE<Pipe, TILE_NO_SPLIT>(pipe);
#endif
#ifdef __DAV_VEC__
  if (get_subblockid() == 0) {
    std::conditional_t<BOXED, Boxes<TileType::Vec>, Rows> entry;
    TASSIGN(entry, 0);
    TPUSH<Pipe, decltype(entry), TILE_NO_SPLIT>(pipe, entry);
  }
#endif
}
