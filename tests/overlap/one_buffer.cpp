// The input is free again early in a round, which is a function with one caller.
#include <pto/pto-inst.hpp>

using namespace pto;

constexpr int length = 8192;
using Chunk = Tile<TileType::Vec, float, 1, length>;
using Span = GlobalTensor<float, Shape<1, 1, 1, 1, length>, Stride<1, 1, 1, length, 1>>;

AICORE void gather(Chunk &total, Span from) {
  Chunk in, work;
  TASSIGN(in, 0x8000);
  TASSIGN(work, 0x10000);
  wait_flag(PIPE_V, PIPE_MTE2, EVENT_ID0);
  TLOAD(in, from);
  PtoSetWaitFlag<PIPE_MTE2, PIPE_V>();
  pipe_barrier(PIPE_V);
  TEXP(work, in);
#ifndef PLAIN
  pipe_barrier(PIPE_V);
  TMUL(work, work, in);
#endif
  set_flag(PIPE_V, PIPE_MTE2, EVENT_ID0);
  pipe_barrier(PIPE_V);
  TSQRT(work, work);
  pipe_barrier(PIPE_V);
  TADD(total, total, work);
}

__global__ AICORE void sum(__gm__ float *x, __gm__ float *y, int rounds) {
  Chunk total;
  TASSIGN(total, 0);
  TEXPANDS(total, 0.0F);
  pipe_barrier(PIPE_V);
  set_flag(PIPE_V, PIPE_MTE2, EVENT_ID0);
  for (int round = 0; round < rounds; ++round)
    gather(total, Span(x + round * length));
  wait_flag(PIPE_V, PIPE_MTE2, EVENT_ID0);
  PtoSetWaitFlag<PIPE_V, PIPE_MTE3>();
  Span to(y);
  TSTORE(to, total);
}
