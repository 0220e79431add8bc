// The library takes wholly valid tiles as one run only if their types say that they are.
// ;; run: --strict --arch a5 -D VALID=DYNAMIC
// ;; run: --arch a5 -D VALID=16
// ;; expect-findings: bad-operand
#include "fixture.h"

__global__ AICORE void staticColumns() {
  using Wide = Tile<TileType::Vec, float, 2, 16, BLayout::RowMajor, DYNAMIC, VALID>;
#if VALID == 16
  Wide wide(2);
#else
  Wide wide(2, 16);
#endif
  Tile<TileType::Vec, float, 2, 8> narrow;
  place(wide, narrow);
  TEXPANDS(wide, 3);
  TADD(narrow, wide, wide);
  CHECK(narrow, 6);
}
