// The tensor gives the number of runs and the tile their length.
#include "fixture.h"

template <int Rows, int Cols, int ValidRows, int ValidCols, PadValue Pad = PadValue::Null>
using Plain = Tile<TileType::Vec, int32_t, Rows, Cols, BLayout::RowMajor, ValidRows, ValidCols,
                   SLayout::NoneBox, 512, Pad>;

__global__ AICORE void transfers(__gm__ int32_t *x, __gm__ int32_t *out) {
  fill(x, 256, [](int i) { return i; });
  auto whole = placed<Plain<4, 8, 4, 8>>(0);
  Matrix<int32_t, 4, 8> result(out);

  // Four rows are loaded although one is valid, and rows are padded.
  auto padded = placed<Plain<4, 8, 1, 5, PadValue::Min>>(0);
  GlobalTensor<int32_t, Shape<1, 2, 1, 2, 5>, Stride<1, 100, 1, 10, 1>> stacked(x);
  TLOAD(padded, stacked);
  settle();
  TSTORE(result, whole);
  check(out, 32,
        [](int i) { return i % 8 < 5 ? i / 16 * 100 + i / 8 % 2 * 10 + i % 8 : INT32_MIN; });

  // Rows of 8 from a tensor whose rows of 12 are 20 apart: a2a3 keeps the gap and a5 the pitch.
  Matrix<int32_t, 4, 12, 20> wide(x);
  TLOAD(whole, wide);
  settle();
  TSTORE(result, whole);
  check(out, 32, [](int i) { return i / 8 * (__NPU_ARCH__ == 2201 ? 16 : 20) + i % 8; });

  // Leading dimensions of a column-major tensor give further columns.
  auto columns = placed<Tile<TileType::Vec, int32_t, 8, 4, BLayout::ColMajor>>(0);
  GlobalTensor<int32_t, Shape<2, 1, 1, 8, 2>, Stride<100, 1, 1, 1, 10>, Layout::DN> tall(x);
  TLOAD(columns, tall);
  settle();
  TSTORE(result, whole);
  settle();
  TSTORE<decltype(whole), decltype(result), AtomicType::AtomicAdd>(result, whole);
  check(out, 32, [](int i) { return 2 * (i / 16 * 100 + i / 8 % 2 * 10 + i % 8); });

  // Two rows of each of two columns of boxes.
  auto boxes =
      placed<Tile<TileType::Vec, int32_t, 2, 16, BLayout::ColMajor, 2, 16, SLayout::RowMajor>>(0);
  GlobalTensor<int32_t, Shape<1, 2, 1, 16, 8>, Stride<1, 128, 128, 8, 1>, Layout::NZ> nz(x);
  TLOAD(boxes, nz);
  settle();
  TSTORE(result, whole);
  check(out, 32, [](int i) { return i / 16 * 128 + i % 16; });
  printf("checked\n");
}

// ;; run: --arch a2a3
// ;; expect-findings: bad-operand
// ;; expect-line: checked
// ;; run: --arch a5 --strict
// ;; expect-line: checked
