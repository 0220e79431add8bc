#include "assembler/cxx/lower/variables.h"

#include "assembler/cxx/ir/debug_types.h"
#include "assembler/cxx/lower/lowering.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/IR/CFG.h>

namespace ptovm::cxx {

/// A variable's home is known at a block's start if every way there agrees on it.
VariableTracker::VariableTracker(Lowering &lowering) : lowering_(lowering) {
  std::vector<const llvm::BasicBlock *> pending{&lowering.function.getEntryBlock()};
  while (!pending.empty()) {
    const llvm::BasicBlock *block = pending.back();
    pending.pop_back();
    Homes homes = atStart_[block];
    for (const llvm::Instruction &instruction : *block)
      apply(instruction, homes);
    for (const llvm::BasicBlock *next : llvm::successors(block)) {
      // Without this, every variable of every inlined call would be carried to the end.
      const llvm::DILocation *place = next->getFirstNonPHI()->getDebugLoc();
      const auto [entry, isNew] = atStart_.try_emplace(next);
      if (isNew)
        entry->second = place && place->getLine() != 0 ? visibleAt(place, homes, true) : homes;
      const auto differs = [&](const auto &home) {
        const auto found = homes.find(home.first);
        return found == homes.end() || found->second != home.second;
      };
      if (std::erase_if(entry->second, differs) > 0 || isNew)
        pending.push_back(next);
    }
  }
  for (const Known &known : known_)
    ++nameCounts_[known.variable->getName()];
}

std::optional<VariableTracker::Index>
VariableTracker::indexFor(const llvm::DbgVariableRecord &record) {
  const llvm::DILocalVariable *variable = record.getVariable();
  const llvm::DILocation *copy = record.getDebugLoc().getInlinedAt();
  const auto [entry, isNew] = indices_.try_emplace({variable, copy});
  if (!isNew || variable->getName().empty() || !lowering_.file.files().find(variable->getFile()))
    return entry->second;
  const llvm::DIType *type = variable->getType();
  if (const std::optional<ArrayShape> shape = arrayShapeOf(type);
      shape && record.isAddressOfVariable())
    type = shape->element;
  const bool isPointer = isPointerType(type);
  if (const std::optional<ElementType> number = numberTypeOf(isPointer ? pointeeOf(type) : type);
      number || isPointer)
    entry->second = known_.add({variable,
                                {variable->getScope(), copy},
                                number.value_or(ElementType::U8),
                                isPointer,
                                record.isAddressOfVariable()});
  return entry->second;
}

void VariableTracker::apply(const llvm::Instruction &instruction, Homes &homes) {
  for (const llvm::DbgVariableRecord &record :
       llvm::filterDbgVars(instruction.getDbgRecordRange())) {
    const std::optional<Index> index = indexFor(record);
    if (!index)
      continue;
    if (record.isKillLocation() || record.hasArgList() ||
        record.getExpression()->getNumElements() != 0 ||
        record.isAddressOfVariable() != known_[*index].isInMemory)
      homes.erase(*index);
    else
      homes[*index] = record.getVariableLocationOp(0);
  }
}

VariableTracker::Homes VariableTracker::visibleAt(const llvm::DILocation *place, const Homes &homes,
                                                  bool keepsHidden) const {
  Homes visible;
  llvm::StringSet<> names;
  for (; place; place = place->getInlinedAt())
    for (const llvm::DIScope *scope = place->getScope();
         llvm::isa_and_nonnull<llvm::DILocalScope>(scope); scope = scope->getScope())
      for (const auto &[index, home] : homes)
        if (known_[index].scope == Scope(scope, place->getInlinedAt()) &&
            (keepsHidden || names.insert(known_[index].variable->getName()).second))
          visible.emplace(index, home);
  return visible;
}

void VariableTracker::reach(const llvm::Instruction &instruction) {
  const bool startsBlock = !instruction.getPrevNode();
  if (startsBlock)
    current_ = atStart_[instruction.getParent()];
  apply(instruction, current_);
  const llvm::DILocation *place = instruction.getDebugLoc();
  const Scope scope = place ? Scope(place->getScope(), place->getInlinedAt()) : Scope();
  if (!startsBlock &&
      (place ? scope == shown_ && showChanges(instruction) : !instruction.hasDbgRecords()))
    return;
  shown_ = scope;
  show(visibleAt(place, current_, false));
}

bool VariableTracker::showChanges(const llvm::Instruction &instruction) {
  std::vector<Index> changed;
  for (const llvm::DbgVariableRecord &record : llvm::filterDbgVars(instruction.getDbgRecordRange()))
    if (const std::optional<Index> index = indexFor(record)) {
      if (known_[*index].scope != shown_ || nameCounts_[known_[*index].variable->getName()] > 1)
        return false;
      changed.push_back(*index);
    }
  std::optional<LabelId> here;
  for (const Index index : changed)
    show(index, current_.contains(index) ? current_[index] : nullptr, here);
  return true;
}

void VariableTracker::finish() { show({}); }

void VariableTracker::show(const Homes &homes) {
  std::optional<LabelId> here;
  for (const auto &[index, range] : llvm::make_early_inc_range(open_))
    if (!homes.contains(index))
      show(index, nullptr, here);
  for (const auto &[index, home] : homes)
    show(index, home, here);
}

void VariableTracker::show(Index index, const llvm::Value *home, std::optional<LabelId> &here) {
  const auto range = open_.find(index);
  if ((range == open_.end() ? nullptr : range->second.home) == home)
    return;
  if (!here)
    lowering_.builder.bind(*(here = lowering_.builder.newLabel()));
  if (range != open_.end()) {
    record(known_[index], range->second, *here);
    open_.erase(range);
  }
  if (home)
    open_.emplace(index, Range{home, *here});
}

void VariableTracker::record(const Known &known, const Range &range, LabelId end) {
  std::optional<std::variant<Value, PrivateId>> home;
  if (known.isInMemory)
    home = lowering_.objects.find(*range.home);
  else
    home = lowering_.findValue(range.home);
  if (home)
    lowering_.builder.addVariable(known.variable->getName().str(), known.type, known.isPointer,
                                  *home, range.begin, end);
}

} // namespace ptovm::cxx
