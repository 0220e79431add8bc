#include "isa/analysis/control_flow.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

constexpr size_t maxCopiedDepth = 16;

/// The label of a branch or a call, which is its last operand.
std::optional<CodeIndex> labelIf(const Instruction &instruction, Trait trait) {
  if (!instruction.has(trait))
    return std::nullopt;
  return std::get<CodeIndex>(instruction.operands.back());
}

} // namespace

Edges edgesOf(const Module &module, CodeIndex index) {
  const Instruction &instruction = module.code[index];
  return {.next =
              instruction.has(Trait::Terminator) ? std::nullopt : std::optional(following(index)),
          .branch = localTargetOf(instruction),
          .callee = labelIf(instruction, Trait::Call),
          .returns = instruction.has(Trait::Return)};
}

std::optional<CodeIndex> localTargetOf(const Instruction &instruction) {
  return labelIf(instruction, Trait::Branch);
}

CallGraph::CallGraph(const Module &module) : module_(module) {
  for (const Function &function : module.functions)
    functionEnds_[function.begin] = function.end;
}

std::vector<IdRange<CodeIndex>> CallGraph::bodiesFrom(IdRange<CodeIndex> code,
                                                      Visited &visited) const {
  std::vector<IdRange<CodeIndex>> bodies{code};
  for (size_t next = 0; next < bodies.size() && visited.size() < functionEnds_.size(); ++next) {
    const IdRange<CodeIndex> body = bodies[next];
    for (const CodeIndex index : body)
      if (const std::optional<CodeIndex> callee = edgesOf(module_, index).callee;
          callee && startsFunction(*callee) && visited.insert(*callee).second)
        bodies.emplace_back(*callee, functionEnds_.lookup(*callee));
  }
  return bodies;
}

ControlFlow::ControlFlow(const Module &module, CodeIndex entry, size_t &spareCopies)
    : module_(module) {
  known_[{entry, calls_.add({})}] = nodes_.add({entry, CallId{}, {}, {}});
  for (size_t next = 0; next < nodes_.size(); ++next) {
    const auto node = static_cast<NodeId>(next);
    spareCopies -= spareCopies > 0 && nodes_[node].call != CallId{} ? 1U : 0U;
    follow(node, spareCopies > 0);
  }
}

std::vector<CodeIndex> ControlFlow::returnsOf(NodeId node) const {
  std::vector<CodeIndex> returns;
  for (CallId call = nodes_[node].call; call != CallId{}; call = calls_[call].caller)
    returns.insert(returns.begin(), calls_[call].returnsTo);
  return returns;
}

void ControlFlow::connect(NodeId from, CodeIndex instruction, CallId call) {
  if (!module_.code.contains(instruction))
    return;
  const auto [entry, isNew] = known_.try_emplace({instruction, call}, nodes_.nextId());
  const NodeId to = entry->second;
  if (isNew)
    nodes_.add({instruction, call, {}, {}});
  if (llvm::is_contained(nodes_[from].successors, to))
    return;
  nodes_[from].successors.push_back(to);
  nodes_[to].predecessors.push_back(from);
}

void ControlFlow::follow(NodeId node, bool mayCopy) {
  const Edges edges = edgesOf(module_, codeIndexOf(node));
  const CallId call = nodes_[node].call;
  if (edges.callee) {
    const CodeIndex target = *edges.callee;
    const CodeIndex next = *edges.next;
    const std::vector<CodeIndex> returns = returnsOf(node);
    if (returns.size() < maxCopiedDepth && !llvm::is_contained(returns, next) && mayCopy)
      return connect(node, target, calls_.add({call, next}));
    // A function that calls itself goes round like a loop.
    if (!returns.empty() && returns.back() == next)
      connect(node, target, call);
    skipped_.push_back(target);
  }
  if (edges.returns && call != CallId{})
    connect(node, calls_[call].returnsTo, calls_[call].caller);
  if (edges.next)
    connect(node, *edges.next, call);
  if (edges.branch)
    connect(node, *edges.branch, call);
}

} // namespace ptovm
