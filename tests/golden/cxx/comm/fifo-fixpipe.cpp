// An accumulator is scaled, rectified and narrowed on its way into a FIFO.
// ;; run:
// ;; run: --arch a5
#include "support.h"

using Pipe = TPipe<0, DIR_C2V, 16 * 32 * 2, 2, 2, true>;

extern "C" __global__ void narrow(int8_t *factors, half *ring) {
  Pipe pipe(ring, 0x100, 0);
#ifdef __DAV_CUBE__
  // Every element of the one matrix, which is both factors, is its column less 8.
  fill(factors, 32 * 32, [](int i) { return i % 32 - 8; });
  Matrix<int8_t, 32, 32> source(factors);
  Tile<TileType::Mat, int8_t, 32, 32, BLayout::ColMajor, 32, 32, SLayout::RowMajor> staged;
  TileLeft<int8_t, 16, 32> left;
  TileRight<int8_t, 32, 32> right;
  TileAcc<int32_t, 16, 32> product;
  TASSIGN(staged, 0);
  TASSIGN(left, 0);
  TASSIGN(right, 0);
  TASSIGN(product, 0);
  TLOAD(staged, source);
  PtoSetWaitFlag<PIPE_MTE2, PIPE_MTE1>();
  TEXTRACT(left, staged, 0, 0);
  TMOV(right, staged);
  PtoSetWaitFlag<PIPE_MTE1, PIPE_M>();
  TMATMUL(product, left, right);
  PtoSetWaitFlag<PIPE_M, PIPE_FIX>();
  SET_QUANT_SCALAR<half>(0.25F);
  using Config = FixpipeParams<LayoutMode_t::NZ2ND, QuantMode_t::DEQF16, ReluPreMode::NormalRelu>;
  TPUSH<Pipe, decltype(product), Config>(pipe, product);
#else
#ifdef PTO_NPU_ARCH_A5
  if (get_subblockid() == 1)
    return;
#endif
  Tile<TileType::Vec, half, 16, 32> tile;
  TPOP<Pipe, decltype(tile), TILE_NO_SPLIT>(pipe, tile);
  pipe_barrier(PIPE_ALL);
  constexpr int rowSum = 31 * 32 / 2 - 8 * 32;
  for (int i = 0; i < tile.Numel; ++i)
    assert(tile.GetValue(i) == (i % 32 > 8 ? rowSum / 4 * (i % 32 - 8) : 0));
  TFREE<Pipe, TILE_NO_SPLIT>(pipe);
#endif
}
