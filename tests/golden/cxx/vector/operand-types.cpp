// Operands that the library takes although they are not the usual ones.
// ;; run: --arch a2a3
// ;; run: --arch a5
#include "fixture.h"

using Dynamic = Tile<TileType::Vec, float, 8, 8, BLayout::RowMajor, DYNAMIC, DYNAMIC>;

void takesOtherTypes() {
  Part<half> a, d, tmp;
  Part<uint16_t, 3, 1> mask;
  Column<half> largest;
  Column<uint16_t> where;
  place(a, d, tmp, mask, largest, where);
  FILL(a, (i + j) % 5 + 1.5f);
  FILL(mask, 1 << i);
  TSELS(d, mask, a, tmp, 0);
  CHECK(d, i == j ? (i + j) % 5 + 1.5f : 0);
  TROWARGMAX(largest, where, a, tmp);
  CHECK(where, 4 - i);
  FILL(a, j + 2.5f);
  TANDS(d, a, -2);
  CHECK(d, 2);
}

void takesAnyValidRegionOfATmp() {
  Part<float> a, d;
  Column<float> sums;
  Dynamic tmp(100, 100);
  place(a, d, sums, tmp);
  FILL(a, j);
  TROWSUM(sums, a, tmp);
  TROWEXPANDSUB_IMPL(d, a, sums, tmp);
  CHECK(d, j - 10);
}

void takesAnEmptyPartOfAnyHeight() {
  Part<float> a, d;
  Dynamic empty(9, 0);
  place(a, d, empty);
  FILL(a, i - j);
  TPARTMAX(d, a, empty);
  CHECK(d, i - j);
}

void tellsAnEventFromATmp() {
  Part<float> a, d;
  place(a, d);
  auto view = withGaps(a);
  Event<Op::TEXPANDS, Op::TRSQRT> filled = TEXPANDS(view, 16);
  TRSQRT(d, a, filled);
  CHECK(d, 0.25f);
}

__global__ AICORE void operandTypes() {
  takesOtherTypes();
  takesAnyValidRegionOfATmp();
#if __NPU_ARCH__ != 2201
  takesAnEmptyPartOfAnyHeight();
#endif
  tellsAnEventFromATmp();
}
