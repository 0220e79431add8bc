// Where the values in a stretch of code come from. The graph grows only as far as it is asked.
#pragma once

#include "isa/analysis/stored_words.h"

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
  Dependences(const ControlFlow &flow, const AddressReach &reach, const Stretch &stretch);

  const ControlFlow &flow() const { return flow_; }
  const Stretch &stretch() const { return stretch_; }
  TermId termCount() const { return terms_.nextId(); }
  const Term &operator[](TermId id) const { return terms_[id]; }
  /// Null unless the term is a result.
  const Instruction *instructionOf(TermId id) const;
  bool isWritten(FlowVariable variable) const { return written_.contains(variable); }

  /// Whether the term is the result of an access that stays in private memory.
  bool isPrivate(TermId id) const {
    return instructionOf(id) && reach_.isPrivate(*instructionOf(id));
  }
  /// Whether it is that of a load from anywhere else.
  bool isLoaded(TermId id) const {
    return instructionOf(id) && isLoad(*instructionOf(id)) && !isPrivate(id);
  }
  /// What the stretch itself may have put where a load reads, as it does with a spill.
  llvm::ArrayRef<TermId> storedValuesOf(TermId load) const;

  /// These add the term, and all that it depends on.
  TermId resultOf(NodeId node);
  TermId valueBefore(NodeId node, FlowVariable variable);

  enum class Via : uint8_t { Data, DataAndBranches };
  /// The `sources`, and all that depends on them through terms that it `passes`.
  TermSet dependentsOf(const TermSet &sources, Via via,
                       llvm::function_ref<bool(TermId)> passes = {}) const;
  TermSet termsWhere(llvm::function_ref<bool(TermId)> holds) const;

private:
  TermId addResult(NodeId node);
  TermId addCarried(FlowVariable variable);
  TermId addValueBefore(NodeId node, FlowVariable variable);
  /// The writes that can be the last before one of `nodes` is left.
  llvm::SmallVector<TermId, 2> addWritesUpTo(llvm::ArrayRef<NodeId> nodes, FlowVariable variable);
  void setInputs(TermId id, llvm::ArrayRef<TermId> inputs);
  void completeTerms();

  const ControlFlow &flow_;
  const AddressReach &reach_;
  const Stretch &stretch_;
  StoredWords words_;
  llvm::DenseMap<NodeId, FlowVariables> outputs_;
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
