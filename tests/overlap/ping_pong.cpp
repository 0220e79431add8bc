// Two buffers that a branch chooses between, so that no variable gives an address.
#include <pto/pto-inst.hpp>

using namespace pto;

constexpr int length = 4096;
using Chunk = Tile<TileType::Vec, float, 1, length>;
using Span = GlobalTensor<float, Shape<1, 1, 1, 1, length>, Stride<1, 1, 1, length, 1>>;

AICORE void compute(Chunk &out, Chunk &in) {
  TMULS(out, in, 2.0F);
  pipe_barrier(PIPE_V);
  TEXP(out, out);
}

__global__ AICORE void pingPong(__gm__ float *x, __gm__ float *y, int rounds) {
  Chunk in, out;
  for (int id = 0; id < 2; ++id) {
    set_flag(PIPE_V, PIPE_MTE2, static_cast<event_t>(id));
    set_flag(PIPE_MTE3, PIPE_V, static_cast<event_t>(id));
  }
  bool isPing = true;
  for (int round = 0; round < rounds; ++round) {
    if (isPing) {
      TASSIGN(in, 0);
      TASSIGN(out, 0x4000);
    } else {
      TASSIGN(in, 0x8000);
      TASSIGN(out, 0xC000);
    }
    Span from(x + round * length), to(y + round * length);
    wait_flag(PIPE_V, PIPE_MTE2, isPing ? EVENT_ID0 : EVENT_ID1);
    TLOAD(in, from);
    PtoSetWaitFlag<PIPE_MTE2, PIPE_V>();
    wait_flag(PIPE_MTE3, PIPE_V, isPing ? EVENT_ID0 : EVENT_ID1);
    compute(out, in);
    set_flag(PIPE_V, PIPE_MTE2, isPing ? EVENT_ID0 : EVENT_ID1);
    PtoSetWaitFlag<PIPE_V, PIPE_MTE3>();
    TSTORE(to, out);
    set_flag(PIPE_MTE3, PIPE_V, isPing ? EVENT_ID0 : EVENT_ID1);
    isPing = !isPing;
  }
  for (int id = 0; id < 2; ++id) {
    wait_flag(PIPE_V, PIPE_MTE2, static_cast<event_t>(id));
    wait_flag(PIPE_MTE3, PIPE_V, static_cast<event_t>(id));
  }
}
