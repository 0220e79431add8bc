// A 2 x 2 filter over a 3 x 3 image with a margin of ones on the left. a5 loads it from NHWC.
#include "fixture.h"

constexpr int channels = 16, filters = 16;

int pixel(int index) { return index % 5 - 2; }
int weight(int index) { return index % 3 - 1; }
int convolved(int index) {
  const int point = index / filters, filter = index % filters;
  int sum = 0;
  for (int tap = 0; tap < 4; ++tap)
    for (int channel = 0; channel < channels; ++channel) {
      const int y = point / 3 + tap / 2, x = point % 3 + tap % 2 - 1;
      sum += (x < 0 ? 1 : pixel((y * 3 + x) * channels + channel)) *
             weight((tap * filters + filter) * channels + channel);
    }
  return sum;
}

__global__ AICORE void convolve(__gm__ half *x, __gm__ half *w, __gm__ float *out) {
  fill(x, 9 * channels, pixel);
  fill(w, 4 * filters * channels, weight);
  ConvTile<TileType::Mat, half, 144, Layout::NC1HWC0, ConvTileShape<1, 1, DYNAMIC, DYNAMIC, 16>>
      image(3, 3);
  ConvTile<TileType::Mat, half, 1024, Layout::FRACTAL_Z, ConvTileShape<1, 2, 2, 16, 16>> filter;
  TASSIGN(image, 0);
  TASSIGN(filter, 1024);
  GlobalTensor<half, Shape<1, 1, 3, 3, 16>, Stride<144, 144, 48, 16, 1>,
               __NPU_ARCH__ == 2201 ? Layout::NC1HWC0 : Layout::NHWC>
      xIn(x);
  GlobalTensor<half, Shape<1, 2, 2, 16, 16>, Stride<1024, 512, 256, 16, 1>, Layout::FRACTAL_Z> wIn(
      w);
  TLOAD(image, xIn);
  TLOAD(filter, wIn);
  settle();

  image.SetFmapH(3);
  image.SetFmapW(3);
  image.SetFilterH(2);
  image.SetFilterW(2);
  image.SetChannelSize(channels);
  image.SetPadList(0, 1);
  image.SetPadValue(1);
#if __NPU_ARCH__ != 2201
  image.SetDstStride(1);
#endif
  SETFMATRIX(image);
  SET_IMG2COL_RPT(image);
  SET_IMG2COL_PADDING(image);
  auto patches = placed<TileLeft<half, 16, 64, 6, 64>>(0);
  auto weights = placed<TileRight<half, 64, 16>>(0);
  auto acc = placed<TileAcc<float, 16, 16, 6, 16>>(0);
  TIMG2COL(patches, image);
  TMOV(weights, filter);
  settle();
  TMATMUL(acc, patches, weights);
  settle();
  Matrix<float, 6, filters> result(out);
  TSTORE(result, acc);
  check(out, 6 * filters, convolved);
  printf("checked\n");
}

// ;; run: --arch a2a3
// ;; run: --arch a5
// ;; output:
// ;; checked
// ;; checked
