// The vector cores fill the slots of a ring in GM themselves, and the cube core reads them.
// ;; run: -D DIRECTION=DIR_V2C --strict --allow input
// ;; run: -D DIRECTION=DIR_V2C_GM --strict --allow input --arch a5
#include "support.h"

using Pipe = TPipe<4, DIRECTION, 256, 2>;

extern "C" __global__ void relay(int32_t *ring) {
  Pipe pipe(ring, 0, 0);
  for (int k = 0; k < 5; ++k) {
#ifdef __DAV_CUBE__
    Matrix<int32_t, 4, 16> entry;
    TPOP<Pipe, decltype(entry), TILE_UP_DOWN>(pipe, entry);
    assert(entry.data() == ring + k % 2 * 64);
    expect(entry.data(), 64, [&](int i) { return 10 * k + i / 32; });
    TFREE<Pipe, decltype(entry), TILE_UP_DOWN>(pipe, entry);
#else
    Matrix<int32_t, 2, 16> part;
    Tile<TileType::Vec, int32_t, 2, 16> tile;
    TASSIGN(tile, 0);
    TEXPANDS(tile, 10 * k + get_subblockid());
    PtoSetWaitFlag<PIPE_V, PIPE_MTE3>();
    TALLOC<Pipe, decltype(part), TILE_UP_DOWN>(pipe, part);
    TSTORE(part, tile);
    TPUSH<Pipe, decltype(part), TILE_UP_DOWN>(pipe, part);
    PtoSetWaitFlag<PIPE_MTE3, PIPE_V>();
#endif
  }
}
