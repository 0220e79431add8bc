// The sequence for an 8x1024 source takes 4096 bytes of tmp, and is chosen only if the type states
// the whole valid shape. The general one takes 256 bytes for each row.
#include "../../cxx/cube/fixture.h"

__global__ AICORE void peaks() {
#if ROWS < 0
  Tile<TileType::Vec, float, 8, 1024, BLayout::RowMajor, ROWS, 1024> source(8);
#else
  Tile<TileType::Vec, float, 8, 1024> source;
#endif
  auto tmp = placed<Tile<TileType::Vec, float, 8, 64>>(0);
  auto peak = placed<Tile<TileType::Vec, float, 8, 1, BLayout::ColMajor>>(65536);
  TASSIGN(source, 2048);
  TEXPANDS(source, 1.0f);
  settle();
  TROWMAX(peak, source, tmp);
}

// ;; run: --strict -D ROWS=-1
// ;; run: -D ROWS=8
// ;; expect-findings: out-of-bounds
