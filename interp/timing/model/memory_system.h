// What cores share on their way to GM: each rank's L2 and GM, and the links between ranks. Each is
// a channel that serves the pieces of transfers in the order in which they come.
#pragma once

#include "interp/timing/costs/work_cost.h"
#include "interp/timing/model/l2_cache.h"

#include <map>

namespace ptovm {

struct Channel {
  Loss loss{}; ///< What waiting for it counts as.
  double freeAt = 0;
  double busy = 0;
};

/// What is left of a piece of work. Work inside a core is one piece that needs no channel.
struct Transit {
  /// Takes the next piece through its channels. Returns when the pipe may go on.
  Cycles advance(Cycles now);

  WorkCost cost;
  int64_t pieces = 1;
  int64_t taken = 0;
  double slack = 0; ///< How far a channel may be behind it.
  llvm::SmallVector<std::pair<Channel *, double>, 3> demands; ///< In cycles, of all pieces.
};

class MemorySystem {
public:
  explicit MemorySystem(const CardCosts &costs) : costs_(costs) {}

  struct Requester {
    RankId rank{};
    Cycles now = 0;
    bool readsL1 = false; ///< Its mte1 has work.
  };
  /// Of work that has an access to GM.
  Transit begin(const Requester &core, Pipe pipe, llvm::ArrayRef<Access> accesses, bool bypasses);
  /// What a hint to load the tensor reads. The machine does not check such a hint.
  llvm::SmallVector<Access, 1> readsOfHint(const TensorValue &tensor) const;
  /// Brings the tensor into L2, while no core waits.
  void prefetch(const Requester &core, const TensorValue &tensor);
  /// For how long the busiest rank's GM has been at work.
  double gmTime() const;
  /// Of the scalar unit's trip past its own cache.
  Cycles latencyOfRead(RankId rank, GmAddress address);
  Cycles latencyOfPostedWrite(RankId rank, GmAddress address) const;

private:
  struct Device {
    L2Cache cache;
    Channel l2{Loss::L2Bandwidth};
    Channel gm{Loss::GmBandwidth};
  };
  /// Sums over the runs of an access.
  struct Traffic {
    double bytes = 0;
    double runs = 0;
    double misalignedRuns = 0;
    double missedBytes = 0;
    double refetchedBytes = 0; ///< For misaligned runs that miss.
    Cycles arrival = 0;        ///< Of the lines that earlier transfers have asked GM for.
  };

  Device &deviceOf(RankId rank);
  Traffic touch(const Access &access, bool bypasses, Cycles now);
  /// Returns the access's latency.
  double addDemands(Transit &transit, RankId rank, const Access &access, const Traffic &traffic,
                    bool bypasses);
  double rateOf(const Requester &core, Pipe pipe, llvm::ArrayRef<Access> accesses) const;
  double linkLatency(RankId from, RankId to) const;

  const CardCosts &costs_;
  std::map<RankId, Device> devices_;
  std::map<std::pair<RankId, RankId>, Channel> links_; ///< From the first to the second.
};

} // namespace ptovm
