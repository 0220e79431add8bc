#include "tools/trim/proof/branches.h"

#include "isa/module/sync_steps.h"

namespace ptovm::trim {
namespace {

/// Backwards from the ends of the code, each node after all that the search found through it.
std::vector<NodeId> backwardPostorder(const ControlFlow &flow) {
  std::vector<NodeId> order;
  llvm::DenseSet<NodeId> seen;
  for (const NodeId end : IdRange(flow.nodeCount())) {
    if (!flow.successorsOf(end).empty())
      continue;
    for (std::vector<std::pair<NodeId, size_t>> stack{{end, 0}}; !stack.empty();) {
      const NodeIds &before = flow.predecessorsOf(stack.back().first);
      if (const size_t next = stack.back().second++; next == before.size()) {
        order.push_back(stack.back().first);
        stack.pop_back();
      } else if (seen.insert(before[next]).second) {
        stack.emplace_back(before[next], 0);
      }
    }
  }
  return order;
}

/// For each node, the first that every way from it passes. `nodeCount` stands for the end.
IdVector<NodeId, NodeId> findMeetingPoints(const ControlFlow &flow) {
  const NodeId end = flow.nodeCount();
  const std::vector<NodeId> order = backwardPostorder(flow);
  IdVector<NodeId, size_t> rank(indexOf(end) + 1, order.size());
  for (const auto &[position, node] : llvm::enumerate(order))
    rank[node] = position;
  IdVector<NodeId, NodeId> meeting(indexOf(end), end);
  llvm::DenseSet<NodeId> placed;
  const auto common = [&](NodeId a, NodeId b) {
    while (a != b) {
      NodeId &earlier = rank[a] < rank[b] ? a : b;
      earlier = meeting[earlier];
    }
    return a;
  };
  for (bool isNews = true; std::exchange(isNews, false);)
    for (const NodeId node : llvm::reverse(order)) {
      std::optional<NodeId> found;
      for (const NodeId next : flow.successorsOf(node))
        if (placed.contains(next))
          found = found ? common(*found, next) : next;
      isNews |= placed.insert(node).second || meeting[node] != found.value_or(end);
      meeting[node] = found.value_or(end);
    }
  return meeting;
}

} // namespace

bool isWork(const Instruction &instruction, const AddressReach &reach) {
  using enum Trait;
  return infoOf(instruction.opcode).instructionClass == InstructionClass::Work ||
         (instruction.has(Load | Store | Produces | Consumes | WaitsForCore | TestsSignal) &&
          !reach.isPrivate(instruction));
}

Branches::Branches(const ControlFlow &flow, const AddressReach &reach)
    : controlled_(indexOf(flow.nodeCount())) {
  const IdVector<NodeId, NodeId> meeting = findMeetingPoints(flow);
  for (const NodeId branch : IdRange(flow.nodeCount())) {
    if (flow.successorsOf(branch).size() < 2)
      continue;
    std::vector<NodeId> &nodes = controlled_[branch];
    llvm::DenseSet<NodeId> seen{meeting[branch]};
    for (size_t done = 0; done <= nodes.size(); ++done)
      for (const NodeId next : flow.successorsOf(done == 0 ? branch : nodes[done - 1]))
        if (seen.insert(next).second)
          nodes.push_back(next);
  }
  // Of the loops that share a head, the last holds the others.
  for (Stretch &loop : findLoops(flow, indexOf(flow.nodeCount()))) {
    std::erase_if(loops_, [&](const Stretch &part) { return part.head == loop.head; });
    loops_.push_back(std::move(loop));
  }
  for (const NodeId branch : IdRange(flow.nodeCount())) {
    const bool isLoop = closesLoop(branch);
    if (llvm::any_of(controlled_[branch], [&](NodeId node) {
          const Instruction &instruction = flow.instructionOf(node);
          const bool skipsFirstWaits = instruction.opcode == Opcode::WaitFlag &&
                                       !loopsAround(branch).empty() &&
                                       std::get<Value>(flow.instructionOf(branch).operands[0]).reg;
          return instruction.location != flow.instructionOf(branch).location &&
                 (isWork(instruction, reach) ||
                  (!isLoop && isSyncStep(instruction) && !skipsFirstWaits));
        }))
      open_.insert(branch);
  }
}

std::vector<const Stretch *> Branches::loopsAround(NodeId node) const {
  std::vector<const Stretch *> around;
  for (const Stretch &loop : loops_)
    if (loop.holds(node))
      around.push_back(&loop);
  return around;
}

} // namespace ptovm::trim
