// With RowAlignedPadding, TFILLPAD zeroes only the rows that complete a valid box.
#include "fixture.h"

__global__ AICORE void pad(__gm__ int16_t *x, __gm__ int16_t *out) {
  fill(x, 1024, [](int) { return 7; });
  auto whole = placed<Boxed<int16_t, 32, 32>>(0);
  auto part =
      placed<Tile<TileType::Mat, int16_t, 32, 32, BLayout::ColMajor, 5, 9, SLayout::RowMajor, 512,
                  PadValue::Null, CompactMode::RowAlignedPadding>>(0);
  Matrix<int16_t, 32, 32> input(x);
  TLOAD(whole, input);
  settle();
  TFILLPAD(part, part);
  settle();
  copy_cbuf_to_gm(out, whole.data(), 0, 1, 64, 0, 0);
  check(out, 1024, [](int i) { return i / 16 >= 5 && i / 16 < 16 ? 0 : 7; });
  printf("checked\n");
}

// ;; run:
// ;; output:
// ;; checked
