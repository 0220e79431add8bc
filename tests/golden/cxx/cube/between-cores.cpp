// a5's moves between L1 and UB, to addresses that are known only at run time.
#include "fixture.h"

template <TileType Buffer>
using Scales = Tile<Buffer, uint8_t, 16, 4, BLayout::RowMajor, 16, 4, SLayout::RowMajor, 32>;

__global__ AICORE void exchange(__gm__ uint8_t *x, __gm__ uint8_t *out) {
  auto staged = placed<Tile<TileType::Mat, uint8_t, 1, 64>>(0);
  Matrix<uint8_t, 1, 64> input(x);
#ifdef __DAV_CUBE__
  fill(x, 64, [](int i) { return i; });
#endif
  // A vector core skips this.
  TLOAD(staged, input);
#ifdef __DAV_CUBE__
  settle();
  for (long half = 0; half < 2; ++half)
    copy_cbuf_to_ubuf((__ubuf__ void *)(32 - 32 * half), staged.data() + 32 * half, 0, 1, 1, 0, 0);
  set_intra_block(PIPE_MTE1, 0);
  wait_intra_block(PIPE_MTE1, 1);
  copy_cbuf_to_ubuf((__ubuf__ void *)0, (__cbuf__ void *)64, 1, 1, 4, 0, 0);
  set_intra_block(PIPE_MTE1, 16);
#else
  wait_intra_block(PIPE_MTE3, 0);
  if (get_subblockid() == 0) {
    auto source = placed<Scales<TileType::Vec>>(0);
    for (long copy = 1; copy <= 2; ++copy) {
      auto target = placed<Scales<TileType::Mat>>(64 * copy);
      TINSERT(target, source, 0, 0);
    }
    set_intra_block(PIPE_MTE3, 1);
  } else {
    auto row = placed<Tile<TileType::Vec, uint8_t, 1, 128>>(0);
    Matrix<uint8_t, 1, 128> result(out);
    TSTORE(result, row);
    check(out, 128, [](int i) { return (i + 32) % 64; });
    printf("checked\n");
  }
#endif
}

// ;; run: --arch a5
// ;; output:
// ;; checked
