// Merges the ends and the findings of many runs.
#pragma once

#include "interp/explore/explore.h"
#include "isa/diag/finding_identity.h"

#include <map>

namespace ptovm {

/// How a run ended. Its machine shares memory, where the outcome's values would each take a copy.
struct Ending {
  Ending(const Simulation &stopped, llvm::ArrayRef<TensorRef> shown);

  Machine machine;
  RunAssumptions assumed;
  Digest digest; ///< Equal for the same outcome.
};

/// For a run that has stopped.
Diagnostics findingsAtEnd(const Simulation &simulation, const ExploreOptions &options);

class Tally {
public:
  Tally(const Module &module, const ExploreOptions &options)
      : module_(module), options_(options), assumed_(options.run.assumed) {}

  /// Takes one run's findings. Those with the code and the lines of an earlier one are dropped.
  void add(Diagnostics findings);
  /// Returns the outcome if it is new, for the caller to give it a replay.
  Outcome *add(const Ending &ending);
  bool holds(const Digest &outcome) const { return outcomes_.contains(outcome); }
  /// Moves in the outcomes and findings of `other` that are new, as far as they fit.
  void takeOver(Tally &other);
  void cutShort(std::string message, std::string help);

  /// Whether the outcomes hold all the elements that they may. The work must then stop.
  bool isFull() const { return full_; }
  ExploreProgress progress(uint64_t visited, uint64_t waiting) const;

  /// Leaves the counts to the caller. `complete` says only that no limit was met.
  Exploration finish() &&;

private:
  void assume(const RunAssumptions &more);
  /// Counts its elements, and says whether they fit. The first outcome always does.
  bool makeRoomFor(const Outcome &outcome);

  const Module &module_;
  const ExploreOptions &options_;
  RunAssumptions assumed_;
  std::map<Digest, Outcome> outcomes_;
  uint64_t elements_ = 0;
  bool full_ = false;
  std::map<FindingIdentity, Diagnostic> findings_;
  Diagnostics limits_;
};

} // namespace ptovm
