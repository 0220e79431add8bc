// Shapes, strides, valid regions and addresses.
// ;; run: --arg n=32
#include "../vector/fixture.h"

template <typename Tensor>
bool hasShape(Tensor &tensor, const long (&extents)[5], const long (&strides)[5]) {
  bool all = true;
  for (int dim = 0; dim < 5; ++dim)
    all &= tensor.GetShape(dim) == extents[dim] && tensor.GetStride(dim) == strides[dim];
  return all;
}

__global__ AICORE void shapes(__gm__ half *data, int n) {
  GlobalTensor<half, Shape<2, -1, 3, -1, 4>, Stride<-1, -1, -1, 4, 1>> mixed(data, {5, n},
                                                                             {9, 8, 7, 0, 0});
  assert(hasShape(mixed, {2, 5, 3, 32, 4}, {9, 8, 7, 4, 1}));
  mixed.SetShape<3, 1>(6, 7);
  mixed.SetStride<0>(n);
  assert(hasShape(mixed, {2, 7, 3, 6, 4}, {32, 8, 7, 4, 1}));
  TASSIGN(mixed, data + 3);
  assert(mixed.data() - data == 3);

  GlobalTensor<half, TileShape2D<half, -1, 48, Layout::NZ>, BaseShape2D<half, -1, 48, Layout::NZ>,
               Layout::NZ>
      boxes(data, {n, 48}, {64, 48});
  assert(hasShape(boxes, {1, 3, 2, 16, 16}, {3072, 1024, 256, 16, 1}));
  GlobalTensor<half, TileShape2D<half, 4, 6, Layout::DN>, BaseShape2D<half, 8, 6, Layout::DN>,
               Layout::DN>
      columns(data);
  assert(hasShape(columns, {1, 1, 1, 4, 6}, {48, 48, 48, 1, 8}));

  Tile<TileType::Vec, float, 8, 64, BLayout::RowMajor, 8, DYNAMIC> narrow(n);
  assert(narrow.GetValidRow() == 8 && narrow.GetValidCol() == 32);
  Part<float, DYNAMIC, DYNAMIC> whole(1, 1);
  whole.SetValidShape(8, 2 * n);
  TASSIGN<1024>(whole);
  TEXPANDS(whole, 1);
  pipe_barrier(PIPE_V);
  Part<float, 2, DYNAMIC> window(8);
  TSUBVIEW(window, whole, 2, 16);
  TEXPANDS(window, 2);
  Tile<TileType::Vec, uint32_t, 1, 512> bits;
  TRESHAPE(bits, whole);
  CHECK(bits, j / 64 / 2 == 1 && j % 64 / 8 == 2 ? 0x40000000 : 0x3F800000);

  static_assert(TileLeft<half, 32, 32>::InnerCols == 16 &&
                TileRight<int8_t, 32, 32>::InnerRows == 32);
  assert((GetTileOffset<TileAcc<float, 32, 32>>(17, 3) == 256 + 16 + 3));
  static_assert(getCustomPadBits(PadValueCustom(-1.0f)) == 0xBF800000 &&
                getCustomPadBits(PadValueCustom(int8_t(-2))) == 0xFE);
}
