// Two accesses with a step missing between them, and the findings that are made of such pairs.
#pragma once

#include "interp/check/touch.h"

namespace ptovm {

struct Hazard {
  Code code{};
  Gap gap{};
  Touch earlier; ///< In this run.
  Touch later;
  Buffer buffer;
  ByteRange earlierBytes;
  ByteRange laterBytes; ///< The same, unless the two only share a line.
  /// The last epoch of the earlier core that the later access is ordered after.
  Count knownEpoch = 0;
  /// A wait that seems to order the two, but could have passed without the earlier one.
  std::optional<Party> weakWait;
};

/// The cached store of a `line-clobber` whose write-back does the harm.
inline const Touch &clobberingStoreOf(const Hazard &hazard) {
  return hazard.gap == Gap::Refresh || !hazard.earlier.isCachedStore() ? hazard.later
                                                                       : hazard.earlier;
}

/// Where each core last signalled others and last waited in vain. It serves only the wording and
/// the advice of findings, so it is not hashed.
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

/// What every part of the checker needs in order to report.
struct Reporter {
  const Machine &machine;
  Findings &findings;
  const SyncTrail &trail;

  /// Returns the position of the finding if it is a new one.
  std::optional<size_t> report(const Hazard &hazard) const;
  /// A cached store that never reaches GM. `dropper` discards it; else it outlives the program.
  void reportLostStore(const Touch &store, Buffer buffer, ByteRange bytes,
                       std::optional<Origin> dropper) const;
  void reportDroppedWrite(const event::ScalarAccess &store) const;
  void reportComplaint(Party party, const Complaint &complaint) const;
};

/// Elements of a tensor or of a tile by name, or else bytes of a scratchpad.
std::string describeBytes(const Machine &machine, Buffer buffer, ByteRange bytes,
                          std::optional<TileId> tile);

} // namespace ptovm
