// Where each core last signalled others and last waited in vain. It serves only the wording and the
// advice of findings, so it is not hashed.
#pragma once

#include "interp/check/clock/core_clock.h"
#include "interp/engine/machine.h"

namespace ptovm {

class SyncTrail {
public:
  struct Release {
    CodeIndex instruction{};
    Count epoch = 0;
    /// What the scalar unit knew to be complete on each pipe before the instruction.
    std::array<Count, pipeCount> drained{};
  };

  explicit SyncTrail(CoreId coreCount) : cores_(indexOf(coreCount)) {}

  void noteRelease(CoreId core, const Release &release);
  void noteWait(CoreId core, std::optional<CodeIndex> weakWait);
  /// The latest few, oldest first.
  llvm::ArrayRef<Release> releasesOf(CoreId core) const { return cores_[core]->releases; }
  std::optional<CodeIndex> weakWaitOf(CoreId core) const { return cores_[core]->weakWait; }

private:
  struct CoreTrail {
    std::vector<Release> releases;
    std::optional<CodeIndex> weakWait;
  };

  IdVector<CoreId, Shared<CoreTrail>> cores_;
};

} // namespace ptovm
