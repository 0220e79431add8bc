// The flags inside a FIFO's calls are advised as those calls.
#include "kit.h"

using Product = TileAcc<float, 16, 16>;
using Half = Tile<TileType::Vec, float, 8, 16>;
using Pipe = TPipe<0, DIR_C2V, 16 * 16 * sizeof(float), 2>;

__global__ AICORE void uneven(__gm__ void *ring, int pushes, int pops, int frees) {
  Pipe pipe(ring, 0, 0);
#ifdef __DAV_CUBE__
  Product product;
  TASSIGN(product, 0);
  for (int entry = 0; entry < pushes; ++entry)
    TPUSH<Pipe, Product, TILE_UP_DOWN>(pipe, product);
#else
  Half half;
  for (int entry = 0; entry < pops; ++entry) {
    TPOP<Pipe, Half, TILE_UP_DOWN>(pipe, half);
    if (entry < frees)
      TFREE<Pipe, TILE_UP_DOWN>(pipe);
  }
#endif
}

__global__ AICORE void unsent() {
#ifdef __DAV_CUBE__
  pipe_barrier(PIPE_M);
#else
  wait_intra_block(PIPE_V, 0);
  set_intra_block(PIPE_V, 1);
#endif
}

// ;; run: --entry uneven --allow uninitialized --arg pushes=1 --arg pops=2 --arg frees=2
// ;; expect-findings: deadlock
// ;; expect-line: help: the block's cube core must run a `TPUSH` for each `TPOP`
// ;; run: --entry uneven --allow uninitialized --arg pushes=1 --arg pops=0 --arg frees=0
// ;; expect-findings: flag-misuse
// ;; expect-line: help: it would upset the next kernel: that core must run a `TPOP` and a `TFREE` for each `TPUSH`
// ;; run: --entry uneven --allow uninitialized --arg pushes=3 --arg pops=3 --arg frees=0 --arch a5
// ;; expect-findings: deadlock
// ;; expect-line: help: the block's cube core must run a `TPUSH` for each `TPOP`, and a vector core of the block must run a `TPOP` and a `TFREE` for each `TPUSH`
// ;; run: --entry unsent --arch a5 --core mixed
// ;; expect-findings: deadlock
// ;; expect-line: help: the block's cube core must run a `set_intra_block` of this mode and id for each wait
