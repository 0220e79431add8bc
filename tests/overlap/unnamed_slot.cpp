// Two buffers, and no variable that says which is in use. Each row starts with the first, so a row
// of an odd number of chunks uses that one twice running.
#include <pto/pto-inst.hpp>

using namespace pto;

constexpr int length = 4096;
constexpr int bytes = length * sizeof(float);
using Chunk = Tile<TileType::Vec, float, 1, length>;
using Span = GlobalTensor<float, Shape<1, 1, 1, 1, length>, Stride<1, 1, 1, length, 1>>;

AICORE void compute(Chunk &out, Chunk &in) {
  TMULS(out, in, 2.0F);
  pipe_barrier(PIPE_V);
  TEXP(out, out);
}

__global__ AICORE void rows(__gm__ float *x, __gm__ float *y, int rounds) {
  Chunk in, out;
  set_flag(PIPE_V, PIPE_MTE2, EVENT_ID0);
  set_flag(PIPE_V, PIPE_MTE2, EVENT_ID1);
  set_flag(PIPE_MTE3, PIPE_V, EVENT_ID0);
  set_flag(PIPE_MTE3, PIPE_V, EVENT_ID1);
  const int width = rounds * length;
  for (int row = 0; row < 2; ++row) {
    for (int at = 0; at < width; at += length) {
      TASSIGN(in, at / length % 2 * bytes);
      TASSIGN(out, (2 + at / length % 2) * bytes);
      Span from(x + row * width + at), to(y + row * width + at);
      wait_flag(PIPE_V, PIPE_MTE2, static_cast<event_t>(at / length % 2));
      TLOAD(in, from);
      PtoSetWaitFlag<PIPE_MTE2, PIPE_V>();
      wait_flag(PIPE_MTE3, PIPE_V, static_cast<event_t>(at / length % 2));
      compute(out, in);
      set_flag(PIPE_V, PIPE_MTE2, static_cast<event_t>(at / length % 2));
      PtoSetWaitFlag<PIPE_V, PIPE_MTE3>();
      TSTORE(to, out);
      set_flag(PIPE_MTE3, PIPE_V, static_cast<event_t>(at / length % 2));
    }
  }
  wait_flag(PIPE_V, PIPE_MTE2, EVENT_ID0);
  wait_flag(PIPE_V, PIPE_MTE2, EVENT_ID1);
  wait_flag(PIPE_MTE3, PIPE_V, EVENT_ID0);
  wait_flag(PIPE_MTE3, PIPE_V, EVENT_ID1);
}
