// The control-flow graph. `edgesOf` alone says where an instruction may lead; `CallGraph` joins
// whole bodies by those edges, and `ControlFlow` single instructions.
#pragma once

#include "isa/module/module.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallVector.h>

namespace ptovm {

/// Where control may go from one instruction.
struct Edges {
  std::optional<CodeIndex> next; ///< After a call, once that has returned.
  std::optional<CodeIndex> branch;
  std::optional<CodeIndex> callee;
  bool returns = false;
};

/// The module's structure must be sound, but its rules need not have been checked.
Edges edgesOf(const Module &module, CodeIndex index);

/// Where a branch or a jump goes. Empty for a call, and for any other instruction.
std::optional<CodeIndex> localTargetOf(const Instruction &instruction);

/// Whether nothing in its section or function can come next, as after `halt` and `ret`.
inline bool leavesBody(const Instruction &instruction) {
  return instruction.has(Trait::Terminator) && !instruction.has(Trait::Branch);
}

/// Which functions a piece of code calls, whether or not a run can get to the call.
class CallGraph {
public:
  /// The first instructions of functions.
  using Visited = llvm::DenseSet<CodeIndex>;

  explicit CallGraph(const Module &module);

  bool startsFunction(CodeIndex index) const { return functionEnds_.contains(index); }
  /// `code` itself, and then each function that it calls, directly or not, and that `visited` does
  /// not hold yet.
  std::vector<IdRange<CodeIndex>> bodiesFrom(IdRange<CodeIndex> code, Visited &visited) const;

private:
  const Module &module_;
  llvm::DenseMap<CodeIndex, CodeIndex> functionEnds_;
};

/// An instruction under one chain of calls. The entry is the first.
enum class NodeId : uint32_t {};
using NodeIds = llvm::SmallVector<NodeId, 2>;

/// The ways through the code from one entry, with each call replaced by a copy of its function.
class ControlFlow {
public:
  /// Each node of a called function takes one of `spareCopies`.
  ControlFlow(const Module &module, CodeIndex entry, size_t &spareCopies);

  const Module &module() const { return module_; }
  NodeId nodeCount() const { return nodes_.nextId(); }
  CodeIndex codeIndexOf(NodeId node) const { return nodes_[node].instruction; }
  const Instruction &instructionOf(NodeId node) const { return module_.code[codeIndexOf(node)]; }
  const NodeIds &successorsOf(NodeId node) const { return nodes_[node].successors; }
  const NodeIds &predecessorsOf(NodeId node) const { return nodes_[node].predecessors; }
  /// Where the calls since the entry return to, outermost first.
  std::vector<CodeIndex> returnsOf(NodeId node) const;
  /// The targets of calls that are recursive or too many to copy. The graph steps over those calls.
  llvm::ArrayRef<CodeIndex> skippedFunctions() const { return skipped_; }

private:
  enum class CallId : uint32_t {};
  /// The first stands for the entry, which nothing has called.
  struct Call {
    CallId caller{};
    CodeIndex returnsTo{};
  };
  struct Node {
    CodeIndex instruction{};
    CallId call{};
    NodeIds successors;
    NodeIds predecessors;
  };

  void connect(NodeId from, CodeIndex instruction, CallId call);
  void follow(NodeId node, bool mayCopy);

  const Module &module_;
  IdVector<NodeId, Node> nodes_;
  IdVector<CallId, Call> calls_;
  llvm::DenseMap<std::pair<CodeIndex, CallId>, NodeId> known_;
  std::vector<CodeIndex> skipped_;
};

} // namespace ptovm
