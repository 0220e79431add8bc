// A session overwrites the start of its scratch tile, so data must not be kept there.
// ;; run: --strict -D KEPT=512
// ;; run: -D KEPT=256
// ;; expect-findings: uninitialized
#include <pto/pto-inst.hpp>
using namespace pto;

using Row = GlobalTensor<int32_t, Shape<1, 1, 1, 1, 8>, Stride<8, 8, 8, 8, 1>>;

__global__ AICORE void fetch(__gm__ int32_t *data, __gm__ uint8_t *workspace) {
  Tile<TileType::Vec, uint8_t, 1, 256> scratch;
  Tile<TileType::Vec, int32_t, 1, 8> kept;
  Row from(data), to(data + 16);
  TASSIGN(scratch, 256);
  TASSIGN(kept, KEPT);
  comm::AsyncSession session;
  comm::BuildAsyncSession(scratch, workspace, session);
  TEXPANDS(kept, 9);
  pipe_barrier(PIPE_ALL);
  TSTORE(from, kept);
  comm::TGET_ASYNC(to, from, session).Wait(session);
  TADDS(kept, kept, 1);
}
