// ;; run: --arch a2a3
// ;; run: --arch a5
#include "fixture.h"

template <int Rows>
void transposes() {
  Vec<float, Rows, 8> source;
  Vec<float, 8, Rows> result, tmp;
  place(source, result, tmp);
  fill(source, Rows * 8, [](int i) { return i; });
  TTRANS(result, source, tmp);
  check(result, Rows * 8, [](int i) { return i % Rows * 8 + i / Rows; });
}

void joinsAndPads() {
  Vec<int32_t, 2, 8, 2, 3> head;
  Vec<int32_t, 2, 8, 2, 5> tail;
  Vec<int32_t, 2, 8> joined, headBytes, tailBytes;
  Vec<int32_t, 3, 16, 3, 16, PadValue::Max> padded;
  place(head, tail, joined, headBytes, tailBytes, padded);
  fill(head, 16, [](int i) { return i; });
  fill(tail, 16, [](int i) { return 100 + i; });
  TCONCAT(joined, head, tail);
  check(joined, 16, [](int i) { return i % 8 < 3 ? i : 97 + i; });
  fill(headBytes, 16, [](int i) { return 4 * (1 + i / 8); });
  fill(tailBytes, 16, [](int) { return 4 * 7; });
  TCONCAT(joined, head, tail, headBytes, tailBytes);
  check(joined, 16, [](int i) { return i % 8 <= i / 8 ? i : 99 + i - i / 8; });
  TFILLPAD_EXPAND(padded, head);
  check(padded, 48, [](int i) { return i < 32 && i % 16 < 3 ? i / 16 * 8 + i % 16 : INT32_MAX; });

  Vec<int32_t, 2, 8, 2, 8, PadValue::Zero> zeroed;
  TRESHAPE(zeroed, tail);
  TFILLPAD_INPLACE(zeroed, tail);
  check(zeroed, 16, [](int i) { return i % 8 < 5 ? 100 + i : 0; });
}

void interleaves() {
  Vec<int32_t, 1, 8> even, odd, low, high;
  place(even, odd, low, high);
  fill(even, 8, [](int i) { return 2 * i; });
  fill(odd, 8, [](int i) { return 2 * i + 1; });
  TINTERLEAVE(high, low, odd, even);
  check(high, 8, [](int i) { return 8 + i; });
  fill(odd, 8, [](int) { return 0; });
  TDEINTERLEAVE(odd, even, high, low);
  check(odd, 8, [](int i) { return 2 * i + 1; });
}

template <Layout Order, int... Extents>
using Conv = ConvTile<TileType::Vec, float, (Extents * ...), Order, ConvTileShape<Extents...>>;

void reordersFilters() {
  Conv<Layout::NCHW, 2, 8, 2, 4> planes;
  Conv<Layout::NC1HWC0, 2, 1, 2, 4, 8> blocked;
  Conv<Layout::FRACTAL_Z, 8, 1, 4, 8> fractal;
  Vec<float, 16, 16> tmp;
  place(planes, blocked, fractal, tmp);
  fill(planes, 128, [](int i) { return i; });
  TTRANS(blocked, planes, tmp);
  check(blocked, 128, [](int i) { return i / 64 * 64 + i % 8 * 8 + i / 8 % 8; });
  fill(fractal, 256, [](int) { return -1; });
  TTRANS(fractal, blocked, tmp);
  check(fractal, 256,
        [](int i) { return i / 8 % 4 < 2 ? i / 8 % 4 * 64 + i % 8 * 8 + i / 32 : -1; });
}

// [N, C, D, H, W] = [3, 10, 2, 1, 2] becomes [D, C1, H * W, N0, C0] = [2, 2, 2, 4, 8].
void reordersVolumes() {
  Conv<Layout::NCDHW, 3, 10, 2, 1, 2> volume;
  Conv<Layout::FRACTAL_Z_3D, 8, 1, 4, 8> fractal;
  Vec<float, 16, 16> tmp;
  place(volume, fractal, tmp);
  fill(volume, 120, [](int i) { return i + 1; });
  TTRANS(fractal, volume, tmp);
  check(fractal, 256, [](int i) {
    const int n = i / 8 % 4, c = i / 64 % 2 * 8 + i % 8;
    return n < 3 && c < 10 ? n * 40 + c * 4 + i / 128 * 2 + i / 32 % 2 + 1 : 0;
  });
}

__global__ AICORE void rearrange() {
  transposes<8>();
  transposes<16>();
  joinsAndPads();
  reordersFilters();
#ifdef PTO_NPU_ARCH_A5
  interleaves();
#else
  reordersVolumes();
#endif
}
