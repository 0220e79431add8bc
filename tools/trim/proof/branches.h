// The branches and loops of one section, and which of them other sizes could turn the other way.
#pragma once

#include "isa/analysis/address_reach.h"
#include "isa/analysis/stretch.h"

namespace ptovm::trim {

/// Whether it reads or writes memory that another pipe or core can reach, or meets another core.
bool isWork(const Instruction &instruction, const AddressReach &reach);

class Branches {
public:
  Branches(const ControlFlow &flow, const AddressReach &reach);

  /// What runs, or runs again, only if the branch goes one way. Empty for any other node.
  llvm::ArrayRef<NodeId> controlledBy(NodeId branch) const { return controlled_[branch]; }
  bool closesLoop(NodeId branch) const { return llvm::is_contained(controlled_[branch], branch); }
  /// An open branch goes both ways even on constants, since those are what `-D` changes. The others
  /// only keep books: they lie inside one call of the library, close a loop that does no work, test
  /// for a loop's first round, or skip its waits in the first few.
  bool isOpen(NodeId branch) const { return open_.contains(branch); }
  /// The innermost first.
  std::vector<const Stretch *> loopsAround(NodeId node) const;

private:
  IdVector<NodeId, std::vector<NodeId>> controlled_;
  llvm::DenseSet<NodeId> open_;
  std::vector<Stretch> loops_;
};

} // namespace ptovm::trim
