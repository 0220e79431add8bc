#include "assembler/cxx/ir/object_names.h"

#include "assembler/cxx/ir/debug_types.h"
#include "assembler/cxx/ir/markers.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

#include <set>

namespace ptovm::cxx {

const llvm::DIVariable *variableIn(llvm::Value &object) {
  if (const auto *global = llvm::dyn_cast<llvm::GlobalVariable>(&object)) {
    llvm::SmallVector<llvm::DIGlobalVariableExpression *> descriptions;
    global->getDebugInfo(descriptions);
    return descriptions.empty() ? nullptr : descriptions.front()->getVariable();
  }
  // A returned object is also a variable of the function that made it, which is inlined deeper.
  const llvm::DIVariable *outermost = nullptr;
  size_t leastDepth = SIZE_MAX;
  for (const llvm::DbgVariableRecord *record : llvm::findDVRDeclares(&object)) {
    size_t depth = 0;
    for (const llvm::DILocation *at = record->getDebugLoc(); at; at = at->getInlinedAt())
      ++depth;
    if (depth < leastDepth)
      outermost = record->getVariable();
    leastDepth = std::min(leastDepth, depth);
  }
  return outermost;
}

/// Such as `.inputs[1]`. It ends at a type of the API, whose members the user does not see.
std::string ObjectNames::pathInto(const llvm::DIType *type, uint64_t bitOffset,
                                  bool isExact) const {
  if (const std::optional<ArrayShape> shape = arrayShapeOf(type)) {
    const uint64_t step = std::max<uint64_t>(shape->element->getSizeInBits(), 1);
    return (isExact ? shape->subscriptsOf(bitOffset / step) : "") +
           pathInto(shape->element, bitOffset % step, isExact);
  }
  type = bareType(type);
  if (!type || !files_.find(type->getFile()))
    return {};
  const std::vector<const llvm::DIDerivedType *> members = membersOf(type);
  for (const llvm::DIDerivedType *member : llvm::reverse(members))
    if (member->getOffsetInBits() <= bitOffset)
      return (member->getName().empty() ? "" : "." + member->getName().str()) +
             pathInto(member->getBaseType(), bitOffset - member->getOffsetInBits(), isExact);
  return {};
}

std::optional<std::string> ObjectNames::describe(llvm::Value *address,
                                                 const llvm::DataLayout &layout) const {
  llvm::APInt offset(64, 0);
  llvm::MapVector<llvm::Value *, llvm::APInt> indices;
  while (auto *step = llvm::dyn_cast<llvm::GEPOperator>(address)) {
    step->collectOffset(layout, 64, indices, offset);
    address = step->getPointerOperand();
  }
  llvm::SmallVector<const llvm::Value *> objects;
  llvm::getUnderlyingObjects(address, objects);
  std::set<std::string> names;
  for (const llvm::Value *object : objects) {
    if (!llvm::isa<llvm::AllocaInst, llvm::GlobalVariable>(object))
      return std::nullopt;
    if (const llvm::DIVariable *variable = variableIn(*const_cast<llvm::Value *>(object));
        variable && files_.find(variable->getFile()))
      names.insert(variable->getName().str() + pathInto(variable->getType(),
                                                        offset.getZExtValue() * 8,
                                                        indices.empty() && object == address));
  }
  return llvm::join(names, " or ");
}

uint64_t ObjectNames::numberOf(const std::string &name) {
  if (name.empty())
    return 0;
  const auto [entry, isNew] = numbers_.try_emplace(name, names_.size() + 1);
  if (isNew)
    names_.push_back(name);
  return entry->second;
}

bool ObjectNames::resolve(llvm::Function &function, bool isLastChance) {
  bool changed = false;
  for (llvm::CallInst *call : callsOf(Marker::Name, function)) {
    const std::optional<std::string> name =
        describe(call->getArgOperand(0), function.getParent()->getDataLayout());
    if (!name && !isLastChance)
      continue;
    call->replaceAllUsesWith(llvm::ConstantInt::get(call->getType(), numberOf(name.value_or(""))));
    call->eraseFromParent();
    changed = true;
  }
  return changed;
}

void ObjectNames::nameValues(llvm::Function &function) const {
  llvm::SmallPtrSet<const llvm::Value *, 32> named;
  for (const llvm::Instruction &instruction : llvm::instructions(function))
    for (const llvm::DbgVariableRecord &record :
         llvm::filterDbgVars(instruction.getDbgRecordRange())) {
      const llvm::DILocalVariable *variable = record.getVariable();
      if (record.isKillLocation() || record.getExpression()->getNumElements() != 0 ||
          variable->getName().empty() || !files_.find(variable->getFile()))
        continue;
      // LLVM puts a number after a repeated name, and the dot keeps that apart.
      if (llvm::Value *value = record.getVariableLocationOp(0);
          llvm::isa<llvm::Instruction>(value) && named.insert(value).second)
        value->setName(variable->getName() + ".");
    }
}

llvm::StringRef ObjectNames::nameOf(const llvm::Value *constant) const {
  const auto *number = llvm::dyn_cast<llvm::ConstantInt>(constant);
  if (!number || number->isZero() || number->getZExtValue() > names_.size())
    return {};
  return names_[number->getZExtValue() - 1];
}

} // namespace ptovm::cxx
