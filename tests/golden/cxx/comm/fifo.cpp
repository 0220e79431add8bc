// Seven matrices go to the cube core, which multiplies each by the identity and sends it back.
// There are fewer slots than entries, so both directions wait for free ones.
// ;; run: -D PUSHED=TILE_UP_DOWN -D POPPED=TILE_LEFT_RIGHT -D SLOTS=2
// ;; run: -D PUSHED=TILE_LEFT_RIGHT -D POPPED=TILE_UP_DOWN -D SLOTS=4
// ;; run: -D PUSHED=TILE_UP_DOWN -D POPPED=TILE_LEFT_RIGHT -D SLOTS=2 --arch a5
// ;; run: -D PUSHED=TILE_LEFT_RIGHT -D POPPED=TILE_UP_DOWN -D SLOTS=1 --arch a5
#include "support.h"

constexpr int size = 32, entries = 7, slotBytes = size * size * 4;
using Pipe = TPipe<0, DIR_BOTH, slotBytes, SLOTS>;

#ifdef __DAV_CUBE__
void multiply(Pipe &pipe, float *identity) {
  using Staged =
      Tile<TileType::Mat, float, size, size, BLayout::ColMajor, size, size, SLayout::RowMajor>;
  Staged entry, weights;
  TileLeft<float, size, size> left;
  TileRight<float, size, size> right;
  TileAcc<float, size, size> product;
  TASSIGN(weights, 0x10000);
  TASSIGN(left, 0);
  TASSIGN(right, 0);
  TASSIGN(product, 0);
  Matrix<float, size, size> source(identity);
  fill(identity, size * size, [](int i) { return i / size == i % size; });
  TLOAD(weights, source);
  PtoSetWaitFlag<PIPE_MTE2, PIPE_MTE1>();
  TMOV(right, weights);
  for (int k = 0; k < entries; ++k) {
    TPOP<Pipe, Staged, PUSHED>(pipe, entry);
    PtoSetWaitFlag<PIPE_MTE2, PIPE_MTE1>();
    TMOV(left, entry);
    TFREE<Pipe, PUSHED>(pipe);
    PtoSetWaitFlag<PIPE_MTE1, PIPE_M>();
    TMATMUL(product, left, right);
    PtoSetWaitFlag<PIPE_M, PIPE_FIX>();
    TPUSH<Pipe, decltype(product), POPPED>(pipe, product);
    pipe_barrier(PIPE_ALL);
  }
}
#else
/// This core's half of entry `k`, each of whose elements is its own number.
template <TileSplitAxis Split>
struct Half {
  static constexpr int rows = Split == TILE_UP_DOWN ? size / 2 : size,
                       cols = size * size / 2 / rows;

  static float valueAt(int k, int row, int col) {
    const int corner = get_subblockid() * ((size - rows) * size + size - cols);
    return k * size * size + corner + row * size + col;
  }
};

void push(Pipe &pipe, int k) {
  using Part = Half<PUSHED>;
#ifdef PTO_NPU_ARCH_A5
  Tile<TileType::Vec, float, Part::rows, Part::cols, BLayout::ColMajor, Part::rows, Part::cols,
       SLayout::RowMajor>
      tile;
#else
  Tile<TileType::Vec, float, Part::rows, Part::cols> tile;
#endif
  TASSIGN(tile, 0x10000);
  for (int row = 0; row < Part::rows; ++row)
    for (int col = 0; col < Part::cols; ++col)
      tile.SetValue(GetTileOffset<decltype(tile)>(row, col), Part::valueAt(k, row, col));
  PtoSetWaitFlag<PIPE_S, PIPE_MTE3>();
  TPUSH<Pipe, decltype(tile), PUSHED>(pipe, tile);
  PtoSetWaitFlag<PIPE_MTE3, PIPE_S>();
}

void pop(Pipe &pipe, int k) {
  using Part = Half<POPPED>;
  Tile<TileType::Vec, float, Part::rows, Part::cols> tile;
  TPOP<Pipe, decltype(tile), POPPED>(pipe, tile);
  pipe_barrier(PIPE_ALL);
  for (int i = 0; i < tile.Numel; ++i)
    assert(tile.GetValue(i) == Part::valueAt(k, i / Part::cols, i % Part::cols));
  TFREE<Pipe, POPPED>(pipe);
}
#endif

extern "C" __global__ void echo(float *ring, float *identity) {
  Pipe pipe(ring, 0, 0);
#ifdef __DAV_CUBE__
  multiply(pipe, identity);
#else
  for (int k = 0; k <= entries; ++k) {
    if (k < entries)
      push(pipe, k);
    if (k > 0)
      pop(pipe, k - 1);
  }
#endif
}
