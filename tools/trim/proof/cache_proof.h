// Shows that a `dcci` does nothing that matters: on every way through a section, either its line is
// not in the cache, or nothing later can tell whether it is.
#pragma once

#include "tools/trim/proof/change.h"
#include "tools/trim/proof/conflicts.h"

namespace ptovm::trim {

/// False for a `dcci` of UB or for atomics, whose caches are not modelled.
bool cleansGm(const Instruction &instruction);

class CacheProof {
public:
  /// With `outlivesLaunch`, a launch may find lines in the cache, and leave some.
  CacheProof(const StepGraph &graph, const Conflicts &conflicts, const ControlFlow &flow,
             bool outlivesLaunch)
      : graph_(graph), conflicts_(conflicts), flow_(flow), outlivesLaunch_(outlivesLaunch) {}

  /// One loss at most, since no flag could make up for it.
  Losses lossesOf(const Change &change, const Change &applied) const;

private:
  class Search;

  const StepGraph &graph_;
  const Conflicts &conflicts_;
  const ControlFlow &flow_;
  bool outlivesLaunch_;
};

} // namespace ptovm::trim
