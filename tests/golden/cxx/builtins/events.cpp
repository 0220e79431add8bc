// Events take their ids in rotation, are set by a result and awaited by a last argument.
// ;; run: --arch a2a3
// ;; run: --arch a5
// ;; run: -D FORGETS
// ;; expect-findings: pipe-race
#include "../vector/fixture.h"

__global__ AICORE void events(__gm__ float *out) {
  Tile<TileType::Vec, float, 1, 8> values, back;
  place(values, back);
  GlobalTensor<float, Shape<1, 1, 1, 1, 8>, Stride<8, 8, 8, 8, 1>> tensor(out);
  for (int round = 0; round < 10; ++round) {
    Event<Op::TEXPANDS, Op::TADDS> filled = TEXPANDS(values, round);
    Event<Op::TADDS, Op::TSTORE_VEC> computed;
    assert(computed.token == round % 8);
    computed = TADDS(values, values, 1, filled);
    Event<Op::TSTORE_VEC, Op::TLOAD> stored = TSTORE(tensor, values, computed);
    Event<Op::TLOAD, Op::SCALAR, false, EVENT_ID5> loaded = TLOAD(back, tensor, stored);
    TSYNC(loaded);
    assert(back.GetValue(7) == round + 1);
  }
  TADDS(values, back, 1);
#ifndef FORGETS
  PtoSetWaitFlag<PIPE_V, PIPE_MTE3>();
#endif
  TSTORE(tensor, values);
  TSYNC<Op::TSTORE_VEC>();
  TSTORE(tensor, values);
}
