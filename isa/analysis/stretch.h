// Parts of a control-flow graph: its loops, and the code that leads to a node.
#pragma once

#include "isa/analysis/control_flow.h"

#include <llvm/ADT/SetVector.h>

namespace ptovm {

struct Stretch {
  llvm::SetVector<NodeId> nodes;
  /// Of a loop. A round goes from here to just before here.
  std::optional<NodeId> head;

  bool holds(NodeId node) const { return nodes.contains(node); }
};

/// The loops of up to `mostNodes`, smallest first. Where several branches lead back to one head,
/// each closes a loop, and all together close one more.
std::vector<Stretch> findLoops(const ControlFlow &flow, size_t mostNodes);

/// The nodes of `goal`, and the nearest of those that reach it.
Stretch approachTo(const ControlFlow &flow, const Stretch &goal, size_t mostNodes);

/// The nodes with a way out of the stretch.
std::vector<NodeId> exitsOf(const ControlFlow &flow, const Stretch &stretch);

/// For each node, the branches that decide whether a round which stays in the loop reaches it.
llvm::DenseMap<NodeId, NodeIds> findDeciders(const ControlFlow &flow, const Stretch &loop);

} // namespace ptovm
