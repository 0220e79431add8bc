// z = alpha * x + y for any length. The blocks take chunks in turn, and each keeps two in flight:
// it loads one while it computes and stores the other.
//
//   ptovm run axpy.cpp --blocks 2 --arg n=5000 --arg alpha=2 --in x=x.npy --in y=y.npy --out
//   z=z.npy
#include <pto/pto-inst.hpp>

using namespace pto;

constexpr int chunkLength = 512;
constexpr int chunkBytes = chunkLength * sizeof(float);

using Chunk = Tile<TileType::Vec, float, 1, chunkLength, BLayout::RowMajor, DYNAMIC, DYNAMIC>;
using Length = Shape<1, 1, 1, 1, DYNAMIC>;
using Span = GlobalTensor<float, Length, Stride<1, 1, 1, chunkLength, 1>>;

struct Slot {
  Chunk x, y, z;
  event_t id;

  /// Both buffers start out free.
  AICORE void open(int index) {
    id = static_cast<event_t>(index);
    TASSIGN(x, (3 * index + 0) * chunkBytes);
    TASSIGN(y, (3 * index + 1) * chunkBytes);
    TASSIGN(z, (3 * index + 2) * chunkBytes);
    set_flag(PIPE_V, PIPE_MTE2, id);
    set_flag(PIPE_MTE3, PIPE_V, id);
  }

  AICORE void close() {
    wait_flag(PIPE_V, PIPE_MTE2, id);
    wait_flag(PIPE_MTE3, PIPE_V, id);
  }
};

__global__ AICORE void axpy(__gm__ float *x, __gm__ float *y, __gm__ float *z, int n, float alpha) {
  Slot slots[2];
  for (int index = 0; index < 2; ++index)
    slots[index].open(index);

  const int hop = get_block_num() * chunkLength;
  for (int at = get_block_idx() * chunkLength, turn = 0; at < n; at += hop, turn ^= 1) {
    Slot &slot = slots[turn];
    const int length = n - at < chunkLength ? n - at : chunkLength;
    Span xs(x + at, Length(length)), ys(y + at, Length(length)), zs(z + at, Length(length));
    slot.x.SetValidShape(1, length);
    slot.y.SetValidShape(1, length);
    slot.z.SetValidShape(1, length);

    wait_flag(PIPE_V, PIPE_MTE2, slot.id);
    TLOAD(slot.x, xs);
    TLOAD(slot.y, ys);
    set_flag(PIPE_MTE2, PIPE_V, slot.id);

    wait_flag(PIPE_MTE2, PIPE_V, slot.id);
    wait_flag(PIPE_MTE3, PIPE_V, slot.id);
    TMULS(slot.z, slot.x, alpha);
    pipe_barrier(PIPE_V);
    TADD(slot.z, slot.z, slot.y);
    set_flag(PIPE_V, PIPE_MTE2, slot.id);
    set_flag(PIPE_V, PIPE_MTE3, slot.id);

    wait_flag(PIPE_V, PIPE_MTE3, slot.id);
    TSTORE(zs, slot.z);
    set_flag(PIPE_MTE3, PIPE_V, slot.id);
  }

  for (Slot &slot : slots)
    slot.close();
}
