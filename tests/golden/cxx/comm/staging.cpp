// What a transfer leaves behind: its tiles have the extents of their last chunks, and the library's
// barrier has ordered its stores after earlier work.
// ;; run: --entry extents
// ;; run: --entry tail
// ;; expect-findings: device-differs
// ;; run: --entry overwrite -D CALL=TGET -D ROWS=2
// ;; run: --entry overwrite -D CALL=TPUT -D ROWS=3
// ;; run: --entry overwrite -D CALL=TPUT -D ROWS=2
// ;; expect-findings: pipe-race
#include "support.h"

using Stage = Tile<TileType::Vec, int32_t, 2, 8, BLayout::RowMajor, DYNAMIC, DYNAMIC>;

bool holds(const Stage &stage, unsigned rows, unsigned cols) {
  return stage.GetValidRow() == rows && stage.GetValidCol() == cols;
}

extern "C" __global__ void extents(int32_t *from, int32_t *to) {
  fill(from, 60, [](int i) { return i; });
  Matrix<int32_t, 5, 12> src(from), dst(to);
  Matrix<int32_t, 1, 8> shortSrc(from), shortDst(to);
  Stage ping(2, 8), pong(2, 8);
  TASSIGN(ping, 0);
  TASSIGN(pong, 64);
  comm::TGET(shortDst, shortSrc, ping);
  assert(holds(ping, 2, 8));
  comm::TPUT(dst, src, ping, pong);
  assert(holds(ping, 1, 8) && holds(pong, 1, 4));
  comm::TGET(dst, src, ping);
  assert(holds(ping, 1, 4));

  ping.SetValidShape(2, 8);
  pong.SetValidShape(2, 8);
  comm::ParallelGroup<decltype(src)> alone(&src, 1, 0);
  comm::TREDUCE(alone, dst, ping, pong, comm::ReduceOp::Sum);
  assert(holds(ping, 1, 4) && holds(pong, 1, 4));
  expect(to, 60, [](int i) { return i; });
}

extern "C" __global__ void tail(int32_t *from, int32_t *to) {
  Matrix<int32_t, 2, 12> src(from), dst(to);
  Tile<TileType::Vec, int32_t, 2, 8> cannotShrink;
  TASSIGN(cannotShrink, 0);
  comm::TPUT(dst, src, cannotShrink);
}

#ifdef CALL
extern "C" __global__ void overwrite(int32_t *from, int32_t *to) {
  fill(from, ROWS * 8, [](int i) { return i; });
  Matrix<int32_t, ROWS, 8> src(from), dst(to);
  Tile<TileType::Vec, int32_t, ROWS, 8> old;
  Stage stage(2, 8);
  TASSIGN(stage, 0);
  TASSIGN(old, 64);
  TEXPANDS(old, 9);
  PtoSetWaitFlag<PIPE_V, PIPE_MTE3>();
  TSTORE(dst, old);
  comm::CALL(dst, src, stage);
  expect(to, ROWS * 8, [](int i) { return i; });
}
#endif
