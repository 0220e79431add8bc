// y = softmax(q * k) by rows, 32 rows for each block. The cube core leaves the product in `scores`
// and signals its two vector cores, each of which normalises 16 rows.
//
//   ptovm run scores_softmax.cpp --blocks 2 --in q=q.npy --in k=k.npy --out y=y.npy
#include <pto/pto-inst.hpp>

using namespace pto;

constexpr int side = 32;
constexpr int ownRows = side / 2;
constexpr int wholeBlock = 2;
constexpr int scoresReady = 0;

template <typename T, int Rows>
using Matrix = GlobalTensor<T, Shape<1, 1, 1, Rows, side>, Stride<1, 1, 1, side, 1>>;

#ifdef __DAV_CUBE__
AICORE void multiply(Matrix<float, side> scores, Matrix<half, side> q, Matrix<half, side> k) {
  Tile<TileType::Mat, half, side, side, BLayout::ColMajor, side, side, SLayout::RowMajor> qStaged,
      kStaged;
  TileLeft<half, side, side> left;
  TileRight<half, side, side> right;
  TileAcc<float, side, side> product;
  TASSIGN(qStaged, 0);
  TASSIGN(kStaged, side * side * sizeof(half));
  TASSIGN(left, 0);
  TASSIGN(right, 0);
  TASSIGN(product, 0);

  TLOAD(qStaged, q);
  TLOAD(kStaged, k);
  PtoSetWaitFlag<PIPE_MTE2, PIPE_MTE1>();
  TMOV(left, qStaged);
  TMOV(right, kStaged);
  PtoSetWaitFlag<PIPE_MTE1, PIPE_M>();
  TMATMUL(product, left, right);
  PtoSetWaitFlag<PIPE_M, PIPE_FIX>();
  TSTORE(scores, product);
  ffts_cross_core_sync(PIPE_FIX, getFFTSMsg(wholeBlock, scoresReady));
}
#else
AICORE void normalise(Matrix<float, ownRows> y, Matrix<float, ownRows> scores) {
  Tile<TileType::Vec, float, ownRows, side> values, scratch;
  Tile<TileType::Vec, float, ownRows, 1, BLayout::ColMajor> perRow;
  TASSIGN(values, 0);
  TASSIGN(scratch, 0x1000);
  TASSIGN(perRow, 0x2000);

  wait_flag_dev(scoresReady);
  TLOAD(values, scores);
  PtoSetWaitFlag<PIPE_MTE2, PIPE_V>();
  TROWMAX(perRow, values, scratch);
  pipe_barrier(PIPE_V);
  TROWEXPANDSUB(values, values, perRow);
  pipe_barrier(PIPE_V);
  TEXP(values, values);
  pipe_barrier(PIPE_V);
  TROWSUM(perRow, values, scratch);
  pipe_barrier(PIPE_V);
  TROWEXPANDDIV(values, values, perRow);
  PtoSetWaitFlag<PIPE_V, PIPE_MTE3>();
  TSTORE(y, values);
}
#endif

__global__ AICORE void scoresSoftmax(__gm__ half *q, __gm__ half *k, __gm__ float *scores,
                                     __gm__ float *y) {
  const int block = get_block_idx() * side * side;
#ifdef __DAV_CUBE__
  multiply(Matrix<float, side>(scores + block), Matrix<half, side>(q + block),
           Matrix<half, side>(k));
#else
  const int own = block + get_subblockid() * ownRows * side;
  normalise(Matrix<float, ownRows>(y + own), Matrix<float, ownRows>(scores + own));
#endif
}
