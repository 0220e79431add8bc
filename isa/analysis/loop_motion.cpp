#include "isa/analysis/loop_motion.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

/// A wider mask only cuts a value down to its type.
constexpr uint64_t widestWrappingMask = 0xFFF;

/// A look-up in a private table is none: it can lead from one index to the next.
bool isCopy(const Dependences &terms, TermId id) {
  const Instruction *instruction = terms.instructionOf(id);
  if (terms.isPrivate(id))
    return isStore(*instruction) || fixedAddressOf(*instruction);
  return !instruction || instruction->has(Trait::Copies);
}

/// The terms from which `start` is made, through those that it `passes`.
TermSet sourcesOf(const Dependences &terms, TermId start, llvm::function_ref<bool(TermId)> passes) {
  TermSet reached;
  for (llvm::SmallVector<TermId> pending{start}; !pending.empty();)
    for (const TermId input : terms[pending.pop_back_val()].inputs)
      if (passes(input) && reached.insert(input).second)
        pending.push_back(input);
  return reached;
}

} // namespace

LoopMotion::LoopMotion(Dependences &terms) : terms_(terms) {
  using Via = Dependences::Via;
  for (const NodeId node : terms.stretch().nodes)
    terms.resultOf(node);
  loaded_ = terms.dependentsOf(terms.termsWhere([&](TermId id) { return terms.isLoaded(id); }),
                               Via::Data);
  const TermSet tests = terms.termsWhere([&](TermId id) {
    return loaded_.contains(id) &&
           (compares(id) ||
            (terms.instructionOf(id) && terms.instructionOf(id)->opcode == Opcode::TTest));
  });
  truthValues_ = terms.dependentsOf(tests, Via::Data);
  steered_ = terms.dependentsOf(tests, Via::DataAndBranches);
  for (const TermId id : steered_)
    if (terms.instructionOf(id))
      steeredNodes_.insert(terms[id].node);

  const TermSet recurring = terms.termsWhere([&](TermId id) {
    return terms[id].kind == Term::Kind::Carried &&
           sourcesOf(terms, id, [](TermId) { return true; }).contains(id);
  });
  changing_ = terms.dependentsOf(recurring, Via::Data);
  const TermSet counters =
      terms.termsWhere([&](TermId id) { return recurring.contains(id) && advances(id); });
  advancing_ = terms.dependentsOf(counters, Via::Data,
                                  [&](TermId id) { return !wraps(id) || loaded_.contains(id); });
  findWork(terms, counters);
}

bool LoopMotion::compares(TermId id) const {
  const Instruction *instruction = terms_.instructionOf(id);
  return instruction && (instruction->opcode == Opcode::Cmp ||
                         terms_.flow().successorsOf(terms_[id].node).size() > 1);
}

bool LoopMotion::wraps(TermId id) const {
  const Instruction *instruction = terms_.instructionOf(id);
  if (!instruction || instruction->opcode != Opcode::And)
    return instruction && instruction->opcode == Opcode::Rem;
  return llvm::none_of(instruction->operands, [](const Operand &operand) {
    return std::get<Value>(operand).constant.bits > widestWrappingMask;
  });
}

// Or, min and max settle, xor and a comparison go back and forth, and an atomic gives what it
// finds.
bool LoopMotion::keepsDirection(TermId id) const {
  const Instruction *instruction = terms_.instructionOf(id);
  return !instruction || (!wraps(id) && !instruction->has(Trait::Undirected));
}

bool LoopMotion::advances(TermId carried) const {
  const TermSet moved = terms_.dependentsOf({carried}, Dependences::Via::Data,
                                            [&](TermId id) { return keepsDirection(id); });
  const auto isMoved = [&](TermId id) { return moved.contains(id); };
  const TermSet cycle = sourcesOf(terms_, carried, isMoved);
  const auto startsAfresh = [&](TermId id) {
    const Instruction *instruction = terms_.instructionOf(id);
    if (instruction)
      return instruction->opcode == Opcode::Sel && llvm::count_if(terms_[id].inputs, isMoved) < 2;
    return !llvm::all_of(terms_[id].inputs, isMoved);
  };
  if (!cycle.contains(carried) || llvm::any_of(cycle, startsAfresh) ||
      llvm::all_of(cycle, [&](TermId id) { return isCopy(terms_, id); }))
    return false;

  const auto mayAddNothing = [&](TermId id) {
    return isMoved(id) && (isCopy(terms_, id) || llvm::any_of(terms_[id].inputs, [&](TermId step) {
                             return !cycle.contains(step) && steered_.contains(step) &&
                                    (truthValues_.contains(step) || !loaded_.contains(step));
                           }));
  };
  return !steered_.contains(carried) ||
         !sourcesOf(terms_, carried, mayAddNothing).contains(carried);
}

void LoopMotion::findWork(Dependences &terms, const TermSet &counters) {
  const ControlFlow &flow = terms.flow();
  const TermSet totals = terms.dependentsOf(counters, Dependences::Via::Data);
  TermSet summed;
  for (const TermId counter : counters)
    for (const TermId id :
         sourcesOf(terms, counter, [&](TermId id) { return totals.contains(id); }))
      if (loaded_.contains(id) && !isCopy(terms, id))
        summed.insert(id);

  for (const NodeId node : terms.stretch().nodes) {
    const Instruction &instruction = flow.instructionOf(node);
    const TermId result = terms.resultOf(node);
    const bool stores = isStore(instruction);
    const TensorRef *place =
        stores || terms.isLoaded(result) ? tensorOperandOf(instruction) : nullptr;
    const bool movesOn =
        place && llvm::any_of(variablesOf(flow.module(), *place), [&](FlowVariable each) {
          return advancing_.contains(terms.valueBefore(node, each));
        });
    const bool storesData =
        stores && !terms.isPrivate(result) &&
        (loaded_.contains(result) || flow.module().pipeOf(instruction) != Pipe::S);
    if (movesOn || storesData || summed.contains(result))
      working_.insert(node);
  }
}

bool LoopMotion::canCircle(NodeId node, llvm::function_ref<bool(NodeId)> avoids) const {
  const ControlFlow &flow = terms_.flow();
  const Stretch &loop = terms_.stretch();

  // A branch that memory does not steer, such as the guard of an inner loop, is no way round.
  llvm::DenseSet<NodeId> doomed;
  llvm::SmallVector<NodeId> pending;
  const auto doom = [&](NodeId each) {
    if (doomed.insert(each).second && each != loop.head)
      pending.push_back(each);
  };
  for (const NodeId each : loop.nodes)
    if (each != node && avoids(each))
      doom(each);
  while (!pending.empty())
    for (const NodeId before : flow.predecessorsOf(pending.pop_back_val()))
      if (loop.holds(before) && !steeredNodes_.contains(before))
        doom(before);

  const auto leads = [&](NodeId from, NodeId to) {
    llvm::SetVector<NodeId> reached;
    reached.insert(from);
    for (size_t next = 0; next < reached.size(); ++next) {
      if (doomed.contains(reached[next]))
        continue;
      for (const NodeId after : flow.successorsOf(reached[next])) {
        if (after == to)
          return true;
        if (loop.holds(after))
          reached.insert(after);
      }
    }
    return false;
  };
  return leads(node, *loop.head) && leads(*loop.head, node);
}

} // namespace ptovm
