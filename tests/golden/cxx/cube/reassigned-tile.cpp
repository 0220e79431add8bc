// A tile keeps its address when it is given the valid region of one that has none.
#include "fixture.h"

using Row = Tile<TileType::Vec, float, 1, 64, BLayout::RowMajor, 1, DYNAMIC>;

__global__ AICORE void reassign() {
  Row row(8), other(16);
  TASSIGN(row, 256);
  row = Row(24);
  assert((uint64_t)row.data() == 256 && row.GetValidCol() == 24);
  TASSIGN(other, 0);
  row = other;
  assert((uint64_t)row.data() == 0 && row.GetValidCol() == 16);
}

// ;; run:
// ;; output:
