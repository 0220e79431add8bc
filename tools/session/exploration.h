// Runs a program under every schedule, or under many seeds.
#pragma once

#include "interp/explore/explore.h"
#include "tools/session/prepared_run.h"
#include "tools/support/parallelism.h"

namespace ptovm {

struct ExploreRequest {
  uint64_t maxStates = ExploreOptions().maxStates;
  bool isUnreduced = false;
  uint64_t runs = 0; ///< Zero for the search.
  std::optional<uint64_t> firstSeed;
  Parallelism parallelism;

  bool samples() const { return runs > 0; }
};

void addExploreOptions(OptionList &options, ExploreRequest &request);

struct ExploreResult : Exploration {
  /// What each outcome holds: the request's `shows`, or else every global.
  std::vector<ShownOperand> operands;

  std::vector<ShownValues> memoryOf(const Outcome &outcome) const;
};

ExploreResult explorePrepared(const PreparedRun &prepared, const ExploreRequest &request,
                              std::function<void(const ExploreProgress &)> onProgress = {});

/// `halted`, or the code of the fault.
llvm::StringRef endOf(const Outcome &outcome);

} // namespace ptovm
