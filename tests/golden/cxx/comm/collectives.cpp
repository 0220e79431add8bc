// A group of ranks 3, 1 and 2 out of four, whose size is known only at run time. Rank 1 is the
// root.
// ;; run: --ranks 4 --arg rank=%rank --arg members=3 --in windows=&window
#include "support.h"

constexpr int rows = 3, cols = 8, count = rows * cols;
using Block = Matrix<int32_t, rows, cols>;

extern "C" __global__ void collectives(int32_t *window, uint64_t *windows, int rank, int members) {
  Window all{windows, rank, 4};
  const int order[] = {3, 1, 2};
  const auto at = [&](int peer, int slot) { return all.on(peer, 128 * (slot + 1)); };
  fill(at(rank, 0), count, [&](int i) { return 100 * rank + i; });
  all.meet();

  if (rank == 1) {
    Block blocks[3][3];
    for (int slot = 0; slot < 3; ++slot)
      for (int k = 0; k < members; ++k)
        blocks[slot][k] = Block(at(order[k], slot));
    comm::ParallelGroup<Block> sources(blocks[0], members, 1), copies(blocks[1], members, 1);
    auto shares = comm::ParallelGroup<Block>::Create(blocks[2], members, 1);
    Tile<TileType::Vec, int32_t, 2, cols> total, ping, pong;
    TASSIGN(total, 0);
    TASSIGN(ping, 64);
    TASSIGN(pong, 128);
    Block own(at(rank, 0)), sum(at(rank, 3)), most(at(rank, 4));
    Matrix<int32_t, 3 * rows, cols> joined(at(rank, 5));
    comm::TBROADCAST(copies, own, ping);
    comm::TGATHER(sources, joined, ping, pong);
    comm::TSCATTER(shares, joined, ping);
    comm::TREDUCE(sources, sum, total, ping, comm::ReduceOp::Sum);
    comm::TREDUCE(sources, most, total, ping, pong, comm::ReduceOp::Max);
    expect(sum.data(), count, [](int i) { return 600 + 3 * i; });
    expect(most.data(), count, [](int i) { return 300 + i; });
    expect(joined.data(), 3 * count, [&](int i) { return 100 * order[i / count] + i % count; });
  }
  all.meet();
  expect(at(rank, 1), count, [&](int i) { return rank == 0 ? 0 : 100 + i; });
  expect(at(rank, 2), count, [&](int i) { return rank == 0 ? 0 : 100 * rank + i; });
}
