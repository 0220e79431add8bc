// Every rank ends with the sum of all ranks' x. Each writes its x into its own row of every rank's
// inbox and rings that rank's bell. Once its own bell has rung for each rank, it adds up the rows.
//
//   ptovm run all_reduce.cpp --ranks 4 --arg rank=%rank --arg ranks=%ranks --in x=x.npy \
//     --in 'inboxes=&inbox' --in 'bells=&bell' --allow input --out sum=sum.npy
#include <pto/comm/pto_comm_inst.hpp>
#include <pto/pto-inst.hpp>

using namespace pto;

constexpr int width = 64;

using Row = Tile<TileType::Vec, float, 1, width>;
using Span = GlobalTensor<float, Shape<1, 1, 1, 1, width>, Stride<1, 1, 1, width, 1>>;

/// `inboxes` and `bells` hold each rank's address of `inbox` and of `bell`, which starts as 0.
__global__ AICORE void allReduce(__gm__ float *x, __gm__ float *sum, __gm__ float *inbox,
                                 __gm__ int32_t *bell, __gm__ uint64_t *inboxes,
                                 __gm__ uint64_t *bells, int rank, int ranks) {
  Row part, total;
  TASSIGN(part, 0);
  TASSIGN(total, width * sizeof(float));

  Span own(x);
  for (int peer = 0; peer < ranks; ++peer) {
    Span theirRow(reinterpret_cast<__gm__ float *>(inboxes[peer]) + rank * width);
    comm::Signal theirBell(reinterpret_cast<__gm__ int32_t *>(bells[peer]));
    comm::TPUT(theirRow, own, part);
    pipe_barrier(PIPE_ALL);
    dsb(DSB_DDR);
    comm::TNOTIFY(theirBell, 1, comm::NotifyOp::AtomicAdd);
  }

  comm::Signal ownBell(bell);
  comm::TWAIT(ownBell, ranks, comm::WaitCmp::GE);
  TEXPANDS(total, 0);
  for (int peer = 0; peer < ranks; ++peer) {
    Span row(inbox + peer * width);
    PtoSetWaitFlag<PIPE_V, PIPE_MTE2>();
    TLOAD(part, row);
    PtoSetWaitFlag<PIPE_MTE2, PIPE_V>();
    TADD(total, total, part);
  }
  Span result(sum);
  PtoSetWaitFlag<PIPE_V, PIPE_MTE3>();
  TSTORE(result, total);
}
