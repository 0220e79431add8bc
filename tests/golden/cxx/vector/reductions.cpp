// The reductions of 1 2 3 4 5 / 3 4 5 1 2 / 5 1 2 3 4, worked out by hand.
// ;; run: --arch a2a3
// ;; run: --arch a5
#include "fixture.h"

constexpr int colSums[] = {9, 7, 10, 8, 11}, colProducts[] = {15, 8, 30, 12, 40};
constexpr int colMaxima[] = {5, 4, 5, 4, 5}, colMinima[] = {1, 1, 2, 1, 2};
constexpr int rowOfMaximum[] = {2, 1, 1, 0, 0}, rowOfMinimum[] = {0, 2, 2, 1, 1};
constexpr int colOfMaximum[] = {4, 2, 0}, colOfMinimum[] = {0, 3, 1};

__global__ AICORE void reductions() {
  Part<float> a, pairs, tmp;
  Column<float> column;
  Column<int32_t> colIndex;
  Part<float, 1> row;
  Part<int32_t, 1> rowIndex;
  place(a, pairs, tmp, column, colIndex, row, rowIndex);
  FILL(a, (2 * i + j) % 5 + 1);
  TROWSUM(column, a, tmp);
  CHECK(column, 15);
  TROWPROD(column, a, tmp);
  CHECK(column, 120);
  TROWMAX(column, a, tmp);
  CHECK(column, 5);
  TROWMIN(column, a, tmp);
  CHECK(column, 1);
  TROWARGMAX(colIndex, a, tmp);
  CHECK(colIndex, colOfMaximum[i]);
  TROWARGMIN(colIndex, a, tmp);
  CHECK(colIndex, colOfMinimum[i]);
  TROWARGMAX(column, colIndex, a, tmp);
  CHECK(column, 5);
  CHECK(colIndex, colOfMaximum[i]);
  TROWARGMIN(column, colIndex, a, tmp);
  CHECK(column, 1);
  CHECK(colIndex, colOfMinimum[i]);

  TCOLSUM(row, a);
  CHECK(row, colSums[j]);
  TCOLPROD(row, a);
  CHECK(row, colProducts[j]);
  TCOLSUM(row, a, tmp, true);
  CHECK(row, colSums[j]);
  TCOLMAX(row, a);
  CHECK(row, colMaxima[j]);
  TCOLMIN(row, a);
  CHECK(row, colMinima[j]);
  TCOLARGMAX(rowIndex, a, tmp);
  CHECK(rowIndex, rowOfMaximum[j]);
  TCOLARGMIN(rowIndex, a, tmp);
  CHECK(rowIndex, rowOfMinimum[j]);
  TCOLARGMAX(row, rowIndex, a, tmp);
  CHECK(row, colMaxima[j]);
  CHECK(rowIndex, rowOfMaximum[j]);
  TCOLARGMIN(row, rowIndex, a, tmp);
  CHECK(row, colMinima[j]);
  CHECK(rowIndex, rowOfMinimum[j]);

  FILL(a, 10 * i + j);
  TPAIRREDUCESUM(pairs, a);
  Part<float, 3, 2> written;
  TRESHAPE(written, pairs);
  CHECK(written, 20 * i + 4 * j + 1);
}
