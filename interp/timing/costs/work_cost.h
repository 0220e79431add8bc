// How long the work of a pipe takes while it shares nothing with other cores.
#pragma once

#include "interp/semantics/footprint.h"
#include "interp/state/pipe_op.h"
#include "interp/timing/costs/card_costs.h"

namespace ptovm {

/// Why work takes longer than its pipe's best rate gives.
enum class Loss : uint8_t {
  Misalignment,
  ShortRows,
  SmallTransfers,
  Latency,
  GmBandwidth,
  L2Bandwidth,
  LinkBandwidth,
  BankConflicts,
  StartUps,
  PartRepeats,
  PartBoxes,
  ElementLoops,
  CacheMisses,
};
inline constexpr size_t lossCount = indexOf(Loss::CacheMisses) + 1;

struct WorkCost {
  double occupancy = 0; ///< Until the pipe may start its next work.
  double tail = 0;      ///< From then until the result is there.
  llvm::SmallVector<std::pair<Loss, double>, 3> losses;
  int64_t rowBytes = 0; ///< For the words of advice, as is the next.
  int64_t bytes = 0;

  void lose(Loss loss, double cycles) {
    if (cycles > 0)
      losses.emplace_back(loss, cycles);
  }
};

/// Of work on `v`, or of what the library leaves to the scalar unit in its place.
WorkCost costOfVectorWork(const CardCosts &costs, const Profile &profile, const PipeOp &op);

/// Of any work but a transfer to or from GM. Only a transfer needs its footprint.
WorkCost costInsideCore(const CardCosts &costs, const Profile &profile, const PipeOp &op,
                        const Footprint &footprint);

} // namespace ptovm
