#include "isa/analysis/dependences.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

constexpr TermId outsideTerm{};

} // namespace

Dependences::Dependences(const ControlFlow &flow, const AddressReach &reach, const Stretch &stretch)
    : flow_(flow), reach_(reach), stretch_(stretch), words_(flow, reach, stretch), terms_(1) {
  for (const NodeId node : stretch.nodes) {
    const Instruction &instruction = flow.instructionOf(node);
    FlowVariables &outputs = outputs_[node] = Dataflow(flow.module(), instruction).outputs;
    outputs.append(words_.writtenBy(instruction));
    written_.insert(outputs.begin(), outputs.end());
  }
  if (stretch.head)
    deciders_ = findDeciders(flow, stretch);
}

llvm::ArrayRef<TermId> Dependences::storedValuesOf(TermId load) const {
  return llvm::ArrayRef(terms_[load].inputs).take_back(words_.readBy(*instructionOf(load)).size());
}

const Instruction *Dependences::instructionOf(TermId id) const {
  return terms_[id].kind == Term::Kind::Result ? &flow_.instructionOf(terms_[id].node) : nullptr;
}

TermId Dependences::addResult(NodeId node) {
  const auto [entry, isNew] = results_.try_emplace(node, terms_.nextId());
  if (isNew)
    incomplete_.emplace_back(terms_.add({Term::Kind::Result, node}), FlowVariable{});
  return entry->second;
}

TermId Dependences::addCarried(FlowVariable variable) {
  const auto [entry, isNew] = carried_.try_emplace(variable, terms_.nextId());
  if (isNew)
    incomplete_.emplace_back(terms_.add({Term::Kind::Carried}), variable);
  return entry->second;
}

llvm::SmallVector<TermId, 2> Dependences::addWritesUpTo(llvm::ArrayRef<NodeId> nodes,
                                                        FlowVariable variable) {
  llvm::SmallSetVector<TermId, 2> writes;
  llvm::SetVector<NodeId> visited(nodes.begin(), nodes.end());
  for (size_t next = 0; next < visited.size(); ++next) {
    const NodeId node = visited[next];
    if (!stretch_.holds(node)) {
      // A loop is entered at its head.
      if (!stretch_.head)
        writes.insert(outsideTerm);
    } else if (llvm::is_contained(outputs_[node], variable)) {
      writes.insert(addResult(node));
    } else if (const auto known = values_.find({node, variable}); known != values_.end()) {
      writes.insert(known->second);
    } else if (node == stretch_.head) {
      writes.insert(addCarried(variable));
    } else if (node == NodeId{}) {
      writes.insert(outsideTerm);
    } else {
      visited.insert(flow_.predecessorsOf(node).begin(), flow_.predecessorsOf(node).end());
    }
  }
  return writes.takeVector();
}

TermId Dependences::addValueBefore(NodeId node, FlowVariable variable) {
  if (!isWritten(variable))
    return outsideTerm;
  if (node == stretch_.head)
    return addCarried(variable);
  if (const auto known = values_.find({node, variable}); known != values_.end())
    return known->second;
  const llvm::SmallVector<TermId, 2> writes = addWritesUpTo(flow_.predecessorsOf(node), variable);
  if (writes.size() <= 1)
    return values_[{node, variable}] = writes.empty() ? outsideTerm : writes.front();
  const TermId merge = terms_.add({Term::Kind::Merge});
  setInputs(merge, writes);
  return values_[{node, variable}] = merge;
}

void Dependences::setInputs(TermId id, llvm::ArrayRef<TermId> inputs) {
  terms_[id].inputs.assign(inputs.begin(), inputs.end());
  for (const TermId input : inputs)
    terms_[input].users.push_back(id);
}

void Dependences::completeTerms() {
  while (!incomplete_.empty()) {
    const auto [id, carried] = incomplete_.back();
    incomplete_.pop_back();
    if (terms_[id].kind == Term::Kind::Carried) {
      setInputs(id, addWritesUpTo(flow_.predecessorsOf(*stretch_.head), carried));
      continue;
    }
    const NodeId node = terms_[id].node;
    llvm::SmallVector<TermId, 4> inputs;
    for (const FlowVariable variable : Dataflow(flow_.module(), flow_.instructionOf(node)).inputs)
      inputs.push_back(addValueBefore(node, variable));
    for (const FlowVariable word : words_.readBy(flow_.instructionOf(node)))
      inputs.push_back(addValueBefore(node, word));
    setInputs(id, inputs);
    for (const NodeId branch : deciders_.lookup(node)) {
      const TermId decider = addResult(branch);
      terms_[id].deciders.push_back(decider);
      terms_[decider].decided.push_back(id);
    }
  }
}

TermId Dependences::resultOf(NodeId node) {
  const TermId id = addResult(node);
  completeTerms();
  return id;
}

TermId Dependences::valueBefore(NodeId node, FlowVariable variable) {
  const TermId id = addValueBefore(node, variable);
  completeTerms();
  return id;
}

TermSet Dependences::dependentsOf(const TermSet &sources, Via via,
                                  llvm::function_ref<bool(TermId)> passes) const {
  TermSet reached = sources;
  llvm::SmallVector<TermId> pending(sources.begin(), sources.end());
  const auto reach = [&](llvm::ArrayRef<TermId> terms) {
    for (const TermId id : terms)
      if ((!passes || passes(id)) && reached.insert(id).second)
        pending.push_back(id);
  };
  while (!pending.empty()) {
    const Term &term = terms_[pending.pop_back_val()];
    reach(term.users);
    if (via == Via::DataAndBranches)
      reach(term.decided);
  }
  return reached;
}

TermSet Dependences::termsWhere(llvm::function_ref<bool(TermId)> holds) const {
  TermSet terms;
  for (const TermId id : IdRange(termCount()))
    if (holds(id))
      terms.insert(id);
  return terms;
}

} // namespace ptovm
