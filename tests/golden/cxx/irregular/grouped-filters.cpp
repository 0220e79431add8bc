// Two groups of three filters become boxes of four. The source's groups lie as far apart as the
// result's, so it has more elements than its shape says.
// ;; run: --arch a2a3
// ;; run: --arch a5
#include "fixture.h"

__global__ AICORE void groupedFilters() {
  ConvTile<TileType::Vec, int32_t, 128, Layout::GNC1HWC0, ConvTileShape<2, 3, 1, 1, 2, 8>> filters;
  ConvTile<TileType::Vec, int32_t, 128, Layout::FRACTAL_Z, ConvTileShape<4, 1, 4, 8>> boxes;
  Vec<int32_t, 1, 128> tmp;
  place(filters, boxes, tmp);
  fill(filters, 128, [](int i) { return i + 1; });
  TTRANS(boxes, filters, tmp);
  check(boxes, 128, [](int i) {
    const int group = i / 64, tap = i / 32 % 2, filter = i / 8 % 4;
    return filter == 3 ? 0 : group * 64 + filter * 16 + tap * 8 + i % 8 + 1;
  });
}
