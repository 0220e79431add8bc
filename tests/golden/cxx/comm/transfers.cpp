// TPUT and TGET in all their forms, round a ring of three ranks.
// ;; run: --ranks 3 --arg rank=%rank --in windows=&window
// ;; run: --ranks 3 --arg rank=%rank --in windows=&window --arch a5
#include "support.h"

constexpr int rows = 5, cols = 12, count = rows * cols;
using Block = Matrix<int32_t, rows, cols>;
using Stage = Tile<TileType::Vec, int32_t, 2, 8, BLayout::RowMajor, DYNAMIC, DYNAMIC>;

extern "C" __global__ void transfers(int32_t *window, uint64_t *windows, uint8_t *workspace,
                                     int rank) {
  Window all{windows, rank, 3};
  const auto at = [&](int peer, int slot) { return all.on(peer, 128 * (slot + 1)); };
  const auto dataOf = [](int peer) { return [peer](int i) { return 1000 * (peer % 3) + i; }; };
  fill(at(rank, 0), count, dataOf(rank));
  all.meet();

  Stage ping(2, 8), pong(2, 8);
  TASSIGN(ping, 0);
  TASSIGN(pong, 64);
  Block own(at(rank, 0)), theirs(at(rank + 1, 0)), put(at(rank + 1, 1)), sum(at(0, 2));
  Block got(at(rank, 3)), gotTwice(at(rank, 4));
  Matrix<int32_t, rows, cols, 24> spread(at(rank + 1, 5));
  comm::TPUT(put, own, ping);
  ping.SetValidShape(2, 8);
  comm::TPUT(spread, own, ping, pong);
  comm::TPUT<AtomicType::AtomicAdd>(sum, own, ping, pong);
  comm::TPUT(sum, own, ping, rank < 3 ? AtomicType::AtomicAdd : AtomicType::AtomicNone);
  comm::TGET(got, theirs, ping);
  Event<Op::TSTORE_VEC, Op::SCALAR> arrived = comm::TGET(gotTwice, theirs, ping, pong);
  arrived.Wait();

  // The session's offset moves both sides by four elements.
  comm::AsyncSession session;
  assert(!comm::BuildAsyncSession(ping, workspace, session, 8));
  assert(comm::BuildAsyncSession(ping, workspace, session, 0, {4096, 16, 1}));
  Matrix<int32_t, 1, 8> start(at(rank, 0)), theirStart(at(rank + 1, 0));
  Matrix<int32_t, 1, 8> sent(at(rank + 1, 6)), fetched(at(rank, 7));
  const comm::AsyncEvent first = comm::TPUT_ASYNC(sent, start, session);
  assert(comm::TGET_ASYNC(fetched, theirStart, session).Wait(session));
  assert(first.valid() && first.Test(session) && comm::AsyncEvent().Wait(session));
  PrefetchAsyncContext context(workspace), without;
  assert(TPREFETCH_ASYNC(start, context).valid() && !TPREFETCH_ASYNC(start, without).valid());
  Matrix<int32_t, 1, 8> again(at(rank, 8));
  assert(comm::TGET_ASYNC(again, theirStart, context.GetSession()).Wait(context.GetSession()));
  all.meet();

  expect(at(rank, 1), count, dataOf(rank + 2));
  expect(at(rank, 2), count, [&](int i) { return rank == 0 ? 2 * (3000 + 3 * i) : 0; });
  expect(at(rank, 3), count, dataOf(rank + 1));
  expect(at(rank, 4), count, dataOf(rank + 1));
  expect(at(rank, 5) + 4 * 24, cols, [&](int i) { return dataOf(rank + 2)(4 * cols + i); });
  expect(at(rank, 6), 12, [&](int i) { return i < 4 ? 0 : dataOf(rank + 2)(i); });
  expect(at(rank, 7), 12, [&](int i) { return i < 4 ? 0 : dataOf(rank + 1)(i); });
}
