#include "tools/trim/proof/branches.h"

#include "isa/analysis/meeting_points.h"
#include "isa/module/sync_steps.h"

#include <llvm/Support/Regex.h>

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
IdVector<NodeId, NodeId> meetingPointsOf(const ControlFlow &flow) {
  const NodeId end = flow.nodeCount();
  const std::vector<NodeId> order = backwardPostorder(flow);
  IdVector<NodeId, size_t> rank(indexOf(end) + 1, order.size());
  for (const auto &[position, node] : llvm::enumerate(order))
    rank[node] = position;
  const std::vector<size_t> points = findMeetingPoints(order.size(), [&](size_t position) {
    llvm::SmallVector<size_t, 2> ranks;
    for (const NodeId next : flow.successorsOf(order[position]))
      if (rank[next] < order.size())
        ranks.push_back(rank[next]);
    return ranks.empty() ? llvm::SmallVector<size_t, 2>{order.size()} : ranks;
  });
  IdVector<NodeId, NodeId> meeting(indexOf(end), end);
  for (const auto &[position, node] : llvm::enumerate(order))
    if (points[position] < order.size())
      meeting[node] = order[points[position]];
  return meeting;
}

/// Whether the register starts as 0 and only counts up, or is a comparison of such a one with 0.
bool countsFromZero(const ControlFlow &flow, RegisterId counter) {
  llvm::SetVector<RegisterId> sources;
  sources.insert(counter);
  bool counts = false;
  for (size_t done = 0; done < sources.size(); ++done)
    for (const NodeId node : IdRange(flow.nodeCount())) {
      const Instruction &writer = flow.instructionOf(node);
      if (!yieldsValue(writer) || writer.operands[0] != Operand(Value::ofRegister(sources[done])))
        continue;
      if (!llvm::is_contained({Opcode::Mov, Opcode::Add, Opcode::Cmp}, writer.opcode))
        return false;
      const Value &first = std::get<Value>(writer.operands[1]);
      const Value &last = std::get<Value>(writer.operands.back());
      if (writer.opcode == Opcode::Add ? last.reg || last.constant.integer() <= 0
                                       : last.constant.bits != 0 || (last.reg && &last != &first))
        return false;
      counts |= writer.opcode == Opcode::Add;
      if (first.reg)
        sources.insert(*first.reg);
    }
  return counts;
}

/// The 0 must be written out, since `N - 1` is 0 too if there is one round.
bool testsForFirstRound(const ControlFlow &flow, NodeId branch) {
  static const llvm::Regex withZero("(, *0 *,|[=>] *0 *[)?])");
  const Instruction &test = flow.instructionOf(branch);
  const SourceMap &sources = flow.module().sources;
  const llvm::StringRef line = sources.locations[test.location].lineText;
  const std::optional<RegisterId> counter = std::get<Value>(test.operands[0]).reg;
  return counter && test.operands[1] == Operand(Value::ofInteger(0)) &&
         (sources.languageAt(test.location) == Language::PtoIr ||
          (withZero.match(line) && !line.contains_insensitive(".for"))) &&
         countsFromZero(flow, *counter);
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
  const IdVector<NodeId, NodeId> meeting = meetingPointsOf(flow);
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
    if (controlled_[branch].empty() || (!isLoop && testsForFirstRound(flow, branch)))
      continue;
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
