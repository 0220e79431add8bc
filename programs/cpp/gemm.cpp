// c = a * b, for half matrices whose sides are multiples of 32. The blocks take the squares of c in
// turn. The operands pass through two sets of buffers, so that loads overlap the products.
//
//   ptovm run gemm.cpp --blocks 2 --arg size.m=64 --arg size.n=96 --arg size.k=160 \
//     --in a=a.npy --in b=b.npy --out c=c.npy
#include <pto/pto-inst.hpp>

using namespace pto;

constexpr int side = 32;
constexpr int operandBytes = side * side * sizeof(half);

struct Size {
  int m, n, k;
};

using Pitch = Stride<1, 1, 1, DYNAMIC, 1>;
template <typename T>
using Square = GlobalTensor<T, Shape<1, 1, 1, side, side>, Pitch>;
using Staged =
    Tile<TileType::Mat, half, side, side, BLayout::ColMajor, side, side, SLayout::RowMajor>;

template <typename T>
AICORE Square<T> squareOf(__gm__ T *matrix, int row, int column, int columns) {
  return Square<T>(matrix + row * columns + column, {}, Pitch(columns));
}

__global__ AICORE void gemm(__gm__ half *a, __gm__ half *b, __gm__ float *c, Size size) {
  Staged aStaged[2], bStaged[2];
  TileLeft<half, side, side> left[2];
  TileRight<half, side, side> right[2];
  TileAcc<float, side, side> sum;
  TASSIGN(sum, 0);
  for (int slot = 0; slot < 2; ++slot) {
    TASSIGN(aStaged[slot], 2 * slot * operandBytes);
    TASSIGN(bStaged[slot], (2 * slot + 1) * operandBytes);
    TASSIGN(left[slot], slot * operandBytes);
    TASSIGN(right[slot], slot * operandBytes);
    set_flag(PIPE_MTE1, PIPE_MTE2, static_cast<event_t>(slot));
    set_flag(PIPE_M, PIPE_MTE1, static_cast<event_t>(slot));
  }

  const int across = size.n / side;
  for (int square = get_block_idx(); square < size.m / side * across; square += get_block_num()) {
    const int row = square / across * side;
    const int column = square % across * side;
    for (int depth = 0; depth < size.k; depth += side) {
      const event_t slot = static_cast<event_t>(depth / side % 2);
      Square<half> aPart = squareOf(a, row, depth, size.k);
      Square<half> bPart = squareOf(b, depth, column, size.n);
      wait_flag(PIPE_MTE1, PIPE_MTE2, slot);
      TLOAD(aStaged[slot], aPart);
      TLOAD(bStaged[slot], bPart);
      set_flag(PIPE_MTE2, PIPE_MTE1, slot);

      wait_flag(PIPE_MTE2, PIPE_MTE1, slot);
      wait_flag(PIPE_M, PIPE_MTE1, slot);
      TMOV(left[slot], aStaged[slot]);
      TMOV(right[slot], bStaged[slot]);
      set_flag(PIPE_MTE1, PIPE_MTE2, slot);
      set_flag(PIPE_MTE1, PIPE_M, slot);

      wait_flag(PIPE_MTE1, PIPE_M, slot);
      pipe_barrier(PIPE_M);
      if (depth == 0)
        TMATMUL(sum, left[slot], right[slot]);
      else
        TMATMUL_ACC(sum, sum, left[slot], right[slot]);
      set_flag(PIPE_M, PIPE_MTE1, slot);
    }
    Square<float> result = squareOf(c, row, column, size.n);
    PtoSetWaitFlag<PIPE_M, PIPE_FIX>();
    TSTORE(result, sum);
    PtoSetWaitFlag<PIPE_FIX, PIPE_M>();
  }

  for (int slot = 0; slot < 2; ++slot) {
    wait_flag(PIPE_MTE1, PIPE_MTE2, static_cast<event_t>(slot));
    wait_flag(PIPE_M, PIPE_MTE1, static_cast<event_t>(slot));
  }
}
