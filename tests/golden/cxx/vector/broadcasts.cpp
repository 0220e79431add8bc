// The broadcasts, against the same formulas in scalar code.
// ;; run: --arch a2a3
// ;; run: --arch a5
#include "fixture.h"

#define A (3.0f * i - 2 * j)
#define PER_ROW float(2 << i)
#define PER_COL float(1 << j)

__global__ AICORE void broadcasts() {
  Part<float> a, d, tmp;
  Column<float> column;
  Part<float, 1> row;
  place(a, d, tmp, column, row);
  FILL(a, A);
  FILL(column, PER_ROW);
  FILL(row, PER_COL);
  TROWEXPAND(d, column);
  CHECK(d, PER_ROW);
  TROWEXPANDADD(d, a, column);
  CHECK(d, A + PER_ROW);
  TROWEXPANDSUB(d, a, column, tmp);
  CHECK(d, A - PER_ROW);
  TROWEXPANDMUL(d, a, column);
  CHECK(d, A * PER_ROW);
  TROWEXPANDDIV(d, a, column, tmp);
  CHECK(d, A / PER_ROW);
  TROWEXPANDMAX(d, a, column);
  CHECK(d, larger(A, PER_ROW));
  TROWEXPANDMIN(d, a, column, tmp);
  CHECK(d, smaller(A, PER_ROW));
  FILL(tmp, PER_ROW - 0.6931472f);
  TROWEXPANDEXPDIF(d, tmp, column);
  CHECK_NEAR(d, 0.5f);

  TCOLEXPAND(d, row);
  CHECK(d, PER_COL);
  TCOLEXPANDADD(d, a, row);
  CHECK(d, A + PER_COL);
  TCOLEXPANDSUB(d, a, row);
  CHECK(d, A - PER_COL);
  TCOLEXPANDMUL(d, a, row);
  CHECK(d, A * PER_COL);
  TCOLEXPANDDIV(d, a, row);
  CHECK(d, A / PER_COL);
  TCOLEXPANDMAX(d, a, row);
  CHECK(d, larger(A, PER_COL));
  TCOLEXPANDMIN(d, a, row);
  CHECK(d, smaller(A, PER_COL));
  FILL(tmp, PER_COL - 0.6931472f);
  TCOLEXPANDEXPDIF(d, tmp, row);
  CHECK_NEAR(d, 0.5f);

#if __NPU_ARCH__ == 2201
  // Each element of a whole row becomes a block of 32 bytes.
  Tile<TileType::Vec, float, 1, 8> eight;
  Tile<TileType::Vec, float, 8, 8> blocks;
  place(eight, blocks);
  FILL(eight, j * j);
  TROWEXPAND(blocks, eight);
  CHECK(blocks, i * i);
#endif
}
