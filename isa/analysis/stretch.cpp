#include "isa/analysis/stretch.h"

#include "isa/analysis/meeting_points.h"

#include <llvm/ADT/STLExtras.h>

#include <map>

namespace ptovm {
namespace {

/// A head with more ways back than this closes only the loop of all of them.
constexpr size_t maxLoopsOfHead = 8;

/// A depth-first search, which tells the branches that lead back.
struct DepthFirst {
  explicit DepthFirst(const ControlFlow &flow);
  bool isBelow(NodeId node, NodeId top) const {
    return entered[top] <= entered[node] && left[node] <= left[top];
  }

  IdVector<NodeId, size_t> entered;
  IdVector<NodeId, size_t> left;
  std::map<NodeId, NodeIds> tailsOfHead;
};

DepthFirst::DepthFirst(const ControlFlow &flow)
    : entered(indexOf(flow.nodeCount())), left(entered.size()) {
  size_t time = entered[NodeId{}] = 1;
  std::vector<std::pair<NodeId, size_t>> path{{NodeId{}, 0}};
  while (!path.empty()) {
    const NodeId node = path.back().first;
    const size_t edge = path.back().second++;
    if (edge == flow.successorsOf(node).size()) {
      left[node] = ++time;
      path.pop_back();
    } else if (const NodeId next = flow.successorsOf(node)[edge]; entered[next] == 0) {
      entered[next] = ++time;
      path.emplace_back(next, 0);
    } else if (left[next] == 0) {
      tailsOfHead[next].push_back(node);
    }
  }
}

/// Adds what reaches the nodes from position `first` on. Returns false if that is too much.
bool growBackwards(const ControlFlow &flow, Stretch &stretch, size_t first, size_t mostNodes,
                   llvm::function_ref<bool(NodeId)> admits) {
  for (size_t next = first; next < stretch.nodes.size(); ++next) {
    if (stretch.nodes.size() > mostNodes)
      return false;
    for (const NodeId before : flow.predecessorsOf(stretch.nodes[next]))
      if (admits(before))
        stretch.nodes.insert(before);
  }
  return true;
}

/// One round of a loop as a graph of its own, numbered in post-order from its end backwards.
class Round {
public:
  Round(const ControlFlow &flow, const Stretch &loop);

  size_t size() const { return nodes_.size(); }
  NodeId nodeAt(size_t position) const { return nodes_[position]; }
  /// The end of the round is `size()`.
  llvm::SmallVector<size_t, 2> successorsOf(size_t position) const;

private:
  void visit(NodeId node);

  const ControlFlow &flow_;
  const Stretch &loop_;
  std::vector<NodeId> nodes_;
  llvm::DenseMap<NodeId, size_t> positions_;
};

Round::Round(const ControlFlow &flow, const Stretch &loop) : flow_(flow), loop_(loop) {
  for (const NodeId tail : flow.predecessorsOf(*loop.head))
    visit(tail);
}

void Round::visit(NodeId node) {
  if (!loop_.holds(node) || !positions_.try_emplace(node).second)
    return;
  if (node != loop_.head)
    for (const NodeId before : flow_.predecessorsOf(node))
      visit(before);
  positions_[node] = nodes_.size();
  nodes_.push_back(node);
}

llvm::SmallVector<size_t, 2> Round::successorsOf(size_t position) const {
  llvm::SmallVector<size_t, 2> successors;
  for (const NodeId next : flow_.successorsOf(nodes_[position]))
    if (loop_.holds(next))
      successors.push_back(next == loop_.head ? size() : positions_.lookup(next));
  return successors;
}

} // namespace

std::vector<Stretch> findLoops(const ControlFlow &flow, size_t mostNodes) {
  const DepthFirst search(flow);
  std::vector<Stretch> loops;
  const auto close = [&](NodeId head, llvm::ArrayRef<NodeId> tails) {
    Stretch loop{{}, head};
    loop.nodes.insert(head);
    loop.nodes.insert(tails.begin(), tails.end());
    if (growBackwards(flow, loop, 1, mostNodes,
                      [&](NodeId node) { return search.isBelow(node, head); }))
      loops.push_back(std::move(loop));
  };
  for (const auto &[head, tails] : search.tailsOfHead) {
    if (tails.size() > 1 && tails.size() <= maxLoopsOfHead)
      for (const NodeId tail : tails)
        close(head, tail);
    close(head, tails);
  }
  const auto keyOf = [](const Stretch &loop) {
    return std::tuple(loop.nodes.size(), loop.head, loop.nodes.back());
  };
  std::ranges::sort(loops, {}, keyOf);
  return loops;
}

Stretch approachTo(const ControlFlow &flow, const Stretch &goal, size_t mostNodes) {
  Stretch approach{goal.nodes, std::nullopt};
  growBackwards(flow, approach, 0, goal.nodes.size() + mostNodes, [](NodeId) { return true; });
  return approach;
}

std::vector<NodeId> exitsOf(const ControlFlow &flow, const Stretch &stretch) {
  std::vector<NodeId> exits;
  for (const NodeId node : stretch.nodes)
    if (llvm::any_of(flow.successorsOf(node), [&](NodeId next) { return !stretch.holds(next); }))
      exits.push_back(node);
  return exits;
}

llvm::DenseMap<NodeId, NodeIds> findDeciders(const ControlFlow &flow, const Stretch &loop) {
  const Round round(flow, loop);
  const std::vector<size_t> meetingPoints = findMeetingPoints(
      round.size(), [&](size_t position) { return round.successorsOf(position); });
  llvm::DenseMap<NodeId, NodeIds> deciders;
  for (size_t branch = 0; branch < round.size(); ++branch)
    for (size_t step : round.successorsOf(branch))
      for (; step != meetingPoints[branch]; step = meetingPoints[step])
        deciders[round.nodeAt(step)].push_back(round.nodeAt(branch));
  return deciders;
}

} // namespace ptovm
