// Where the values in a stretch of code come from. The graph grows only as far as it is asked.
#pragma once

#include "isa/analysis/dataflow.h"
#include "isa/analysis/stretch.h"

#include <llvm/ADT/DenseSet.h>

namespace ptovm {

enum class TermId : uint32_t {};
using TermSet = llvm::DenseSet<TermId>;

/// One value.
struct Term {
  enum class Kind : uint8_t {
    Outside, ///< Made before the stretch.
    Result,  ///< Of the instruction at `node`, or the decision of a branch there.
    Merge,   ///< Any one of its inputs, by the path taken.
    Carried, ///< A variable at the head of a loop: any one of its inputs, from the round before.
  };
  Kind kind = Kind::Outside;
  NodeId node{};
  llvm::SmallVector<TermId, 2> inputs;
  llvm::SmallVector<TermId, 1> deciders; ///< The branches on which a result's instruction hangs.
  llvm::SmallVector<TermId, 2> users;    ///< Those that have it as an input.
  llvm::SmallVector<TermId, 0> decided;  ///< Those that have it as a decider.
};

class Dependences {
public:
  Dependences(const ControlFlow &flow, const Stretch &stretch);

  const ControlFlow &flow() const { return flow_; }
  const Stretch &stretch() const { return stretch_; }
  TermId termCount() const { return terms_.nextId(); }
  const Term &operator[](TermId id) const { return terms_[id]; }
  /// Null unless the term is a result.
  const Instruction *instructionOf(TermId id) const;
  bool isWritten(FlowVariable variable) const { return written_.contains(variable); }

  /// Of a cached load from a word that the stretch also stores to, as it does with a spill.
  std::optional<TermId> storedValueOf(TermId load) const;

  /// These add the term, and all that it depends on.
  TermId resultOf(NodeId node);
  TermId valueBefore(NodeId node, FlowVariable variable);

  enum class Via : uint8_t { Data, DataAndBranches };
  /// The `sources`, and all that depends on them through terms that it `passes`.
  TermSet dependentsOf(const TermSet &sources, Via via,
                       llvm::function_ref<bool(TermId)> passes = {}) const;
  TermSet termsWhere(llvm::function_ref<bool(TermId)> holds) const;

private:
  /// The variable that stands for the word, if the instruction has that opcode and the word has
  /// one.
  std::optional<FlowVariable> spillOf(const Instruction &instruction, Opcode opcode) const;
  TermId addResult(NodeId node);
  TermId addCarried(FlowVariable variable);
  TermId addValueBefore(NodeId node, FlowVariable variable);
  /// The writes that can be the last before one of `nodes` is left.
  llvm::SmallVector<TermId, 2> addWritesUpTo(llvm::ArrayRef<NodeId> nodes, FlowVariable variable);
  void setInputs(TermId id, llvm::ArrayRef<TermId> inputs);
  void completeTerms();

  const ControlFlow &flow_;
  const Stretch &stretch_;
  llvm::DenseMap<NodeId, FlowVariables> outputs_;
  std::vector<const TensorRef *> spills_;
  llvm::DenseSet<FlowVariable> written_;
  llvm::DenseMap<NodeId, NodeIds> deciders_;
  IdVector<TermId, Term> terms_;
  llvm::DenseMap<NodeId, TermId> results_;
  llvm::DenseMap<FlowVariable, TermId> carried_;
  llvm::DenseMap<std::pair<NodeId, FlowVariable>, TermId> values_;
  /// Results and carried variables that lack their inputs.
  std::vector<std::pair<TermId, FlowVariable>> incomplete_;
};

} // namespace ptovm
