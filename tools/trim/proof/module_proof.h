// The proofs for every section of one module, as changes to it are made one after another.
#pragma once

#include "tools/trim/proof/order_proof.h"

#include <memory>

namespace ptovm::trim {

/// Whether it may be meant for several ranks, however many it is given.
bool mayHavePeers(const Module &module);

/// A copy shares the graphs, and has changes of its own.
class ModuleProof {
public:
  struct Options {
    bool isSyncGiven = false; ///< The mode of its kernels comes from an option, not from its file.
    /// It also stands for the builds that nobody has made, with other arms of its conditions.
    bool standsForOthers = false;
  };

  /// `module` has all its entries, unbound. It and `evidence` must outlive the proof.
  ModuleProof(const Module &module, const Evidence &evidence, Options options);

  const Module &module() const;
  const LeftOutCode &leftOut() const;
  /// Whether all the ways through the instruction are known.
  bool follows(CodeIndex instruction) const;
  /// Whether it lies in a kernel of which something has run.
  bool isInKernelThatRan(CodeIndex instruction) const;
  uint64_t givenRunsOf(CodeIndex instruction) const;
  /// The sets that a wait may take, or the waits that may take a set. Empty if one of them may lie
  /// in left-out code.
  std::optional<std::set<CodeIndex>> partnersOf(CodeIndex half) const;
  /// Whether each core that runs the instruction has the pipe.
  bool hasPipeAt(CodeIndex instruction, Pipe pipe) const;
  /// A bit for each id of these flags that may be raised at the instruction, or anywhere.
  unsigned idsRaised(Handover pipes, std::optional<CodeIndex> at) const;

  bool isChanged(CodeIndex instruction) const { return applied_.contains(instruction); }
  Losses lossesOf(const Change &change, bool wantsAll) const;
  void apply(const Change &change);

private:
  struct Analysis;

  std::shared_ptr<const Analysis> analysis_;
  std::vector<OrderProof> orders_;
  Change applied_;
};

} // namespace ptovm::trim
