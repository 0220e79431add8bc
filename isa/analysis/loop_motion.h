// What moves from one round of a loop to the next, and whether a round can leave all at rest.
#pragma once

#include "isa/analysis/dependences.h"

namespace ptovm {

class LoopMotion {
public:
  /// Completes `terms` for the whole loop.
  explicit LoopMotion(Dependences &terms);

  /// Whether the term compares two values, to give a truth value or to branch.
  bool compares(TermId id) const;
  /// What follows from a variable that the loop computes from itself.
  const TermSet &changing() const { return changing_; }
  /// What follows from a variable that moves on in every round and never wraps, as the index of a
  /// search does. One that moves only when a test of memory allows is not among them.
  const TermSet &advancing() const { return advancing_; }

  /// Whether the instruction gets work done: it reaches new memory, stores what was loaded or
  /// computed on a pipe, or adds what was loaded to a running total.
  bool works(NodeId node) const { return working_.contains(node); }
  /// Whether memory can steer the loop through `node` again and again, and past all that it
  /// `avoids`.
  bool canCircle(NodeId node, llvm::function_ref<bool(NodeId)> avoids) const;

private:
  bool wraps(TermId id) const;
  bool keepsDirection(TermId id) const;
  bool advances(TermId carried) const;
  void findWork(Dependences &terms, const TermSet &counters);

  const Dependences &terms_;
  TermSet loaded_;      ///< Computed from a load.
  TermSet truthValues_; ///< Computed from a comparison of such a value.
  TermSet steered_;     ///< Those, and what a branch on them decides.
  TermSet changing_;
  TermSet advancing_;
  llvm::DenseSet<NodeId> steeredNodes_;
  llvm::DenseSet<NodeId> working_;
};

} // namespace ptovm
