#include "isa/analysis/control_flow.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

constexpr size_t maxCopiedDepth = 16;

} // namespace

std::optional<CodeIndex> localTargetOf(const Instruction &instruction) {
  if (instruction.opcode != Opcode::Call)
    for (const Operand &operand : instruction.operands)
      if (const auto *target = std::get_if<CodeIndex>(&operand))
        return *target;
  return std::nullopt;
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
  const Instruction &instruction = instructionOf(node);
  const CodeIndex next = following(codeIndexOf(node));
  const CallId call = nodes_[node].call;
  if (instruction.opcode == Opcode::Call) {
    const CodeIndex target = std::get<CodeIndex>(instruction.operands[0]);
    const std::vector<CodeIndex> returns = returnsOf(node);
    if (returns.size() < maxCopiedDepth && !llvm::is_contained(returns, next) && mayCopy)
      return connect(node, target, calls_.add({call, next}));
    // A function that calls itself goes round like a loop.
    if (!returns.empty() && returns.back() == next)
      connect(node, target, call);
    skipped_.push_back(target);
    return connect(node, next, call);
  }
  if (instruction.opcode == Opcode::Ret && call != CallId{})
    connect(node, calls_[call].returnsTo, calls_[call].caller);
  if (!llvm::is_contained({Opcode::Jmp, Opcode::Ret, Opcode::Halt}, instruction.opcode))
    connect(node, next, call);
  if (const std::optional<CodeIndex> target = localTargetOf(instruction))
    connect(node, *target, call);
}

} // namespace ptovm
