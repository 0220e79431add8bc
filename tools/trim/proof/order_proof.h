// Shows that a change keeps in order, on every way through a section, each pair of touches that
// may meet and was in order before. So whatever sizes the program was right for, it still is.
//
// From each touch, the graph is walked with the set of pipes and flags that know it to be complete,
// once as the code stands and once as it would be.
#pragma once

#include "tools/trim/proof/change.h"
#include "tools/trim/proof/conflicts.h"

namespace ptovm::trim {

class OrderProof {
public:
  /// With `trustsCompiler`, what the Ascend C compiler orders needs nothing of the program's.
  OrderProof(const StepGraph &graph, const Conflicts &conflicts, const Branches &branches,
             const Module &module, bool trustsCompiler);

  /// `applied` holds the earlier changes. Unless it `wantsAll`, it stops at a loss without doubt.
  Losses lossesOf(const Change &change, const Change &applied, bool wantsAll) const;
  /// For a change without losses, before it joins `applied`.
  void apply(const Change &change, const Change &applied);

private:
  /// A touch, and what it must be before those that meet it.
  struct Claim {
    StepId step{};
    bool needsFence = false; ///< Or else only to be complete.
    uint64_t pipes = 0;      ///< Those of the touches that meet it.
  };
  class Walk;

  bool isOrderedAnyway(StepId earlier, StepId later) const;
  Conflict demands(const Claim &claim, StepId later) const;
  bool mayNeedFence(StepId step) const;
  std::set<size_t> claimsOn(const Change &change) const;
  void record(size_t claim, const Walk &walk);

  const StepGraph *graph_;
  const Conflicts *conflicts_;
  const Branches *branches_;
  const Module *module_;
  bool trustsCompiler_;
  std::vector<Claim> claims_;
  /// The claims whose walks have passed each instruction that could be changed.
  std::map<CodeIndex, std::set<size_t>> passers_;
};

} // namespace ptovm::trim
