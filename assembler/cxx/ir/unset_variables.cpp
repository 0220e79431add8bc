#include "assembler/cxx/ir/unset_variables.h"

#include "assembler/cxx/ir/markers.h"
#include "assembler/cxx/ir/object_names.h"
#include "assembler/cxx/ir/slots.h"
#include "isa/support/format.h"
#include "isa/support/text.h"

namespace ptovm::cxx {
namespace {

llvm::Type *innermostTypeOf(const llvm::AllocaInst &variable) {
  llvm::Type *type = variable.getAllocatedType();
  while (type->isArrayTy())
    type = type->getArrayElementType();
  return type;
}

/// Most variables are, and need no twin.
bool isSetWhereDeclared(const llvm::AllocaInst &variable, const SlotUses &uses) {
  const llvm::Instruction *birth = uses.births.front();
  const auto follows = [&](const llvm::Instruction *access) {
    return access->getParent() == birth->getParent() && birth->comesBefore(access);
  };
  const llvm::Instruction *firstRead = birth->getParent()->getTerminator();
  for (const llvm::LoadInst *load : uses.loads)
    if (follows(load) && load->comesBefore(firstRead))
      firstRead = load;
  const llvm::DataLayout &layout = variable.getDataLayout();
  llvm::DenseSet<uint64_t> offsets;
  for (const llvm::StoreInst *store : uses.stores)
    if (llvm::APInt offset(64, 0); follows(store) && store->comesBefore(firstRead) &&
                                   store->getPointerOperand()->stripAndAccumulateConstantOffsets(
                                       layout, offset, true) == &variable &&
                                   offset.isNonNegative())
      offsets.insert(offset.getZExtValue());
  return offsets.size() * layout.getTypeAllocSize(innermostTypeOf(variable)) >=
         *variable.getAllocationSize(layout);
}

} // namespace

std::vector<llvm::AllocaInst *> numberVariablesOf(llvm::Function &function) {
  std::vector<llvm::AllocaInst *> variables;
  for (llvm::Instruction &instruction : function.getEntryBlock())
    if (auto *slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
        slot && slot->isStaticAlloca() && variableIn(*slot) &&
        (innermostTypeOf(*slot)->isIntegerTy() || innermostTypeOf(*slot)->isFloatingPointTy()))
      variables.push_back(slot);
  return variables;
}

void guardUnsetReads(llvm::AllocaInst &variable) {
  const std::optional<SlotUses> uses = usesOfSlot(variable);
  const auto movesOneElement = [&](llvm::Instruction *access) {
    return llvm::getLoadStoreType(access) == innermostTypeOf(variable);
  };
  if (!uses || uses->births.empty() || uses->loads.empty() ||
      !llvm::all_of(uses->loads, movesOneElement) || !llvm::all_of(uses->stores, movesOneElement) ||
      isSetWhereDeclared(variable, *uses))
    return;

  llvm::IRBuilder<> ir(&variable);
  const uint64_t bytes = *variable.getAllocationSize(variable.getDataLayout());
  llvm::AllocaInst *twin = ir.CreateAlloca(llvm::ArrayType::get(ir.getInt8Ty(), bytes), nullptr,
                                           variable.getName() + "_is_set");
  twin->setAlignment(llvm::Align(8));
  const auto continueAfter = [&](llvm::Instruction *original) {
    ir.SetInsertPoint(original->getNextNode());
    ir.SetCurrentDebugLocation(original->getDebugLoc());
  };
  llvm::DenseMap<const llvm::Value *, llvm::Value *> inTwin{{&variable, twin}};
  for (llvm::GetElementPtrInst *step : uses->steps) {
    continueAfter(step);
    llvm::Instruction *copy = ir.Insert(step->clone());
    copy->setOperand(0, inTwin.lookup(step->getPointerOperand()));
    inTwin[step] = copy;
  }
  for (llvm::Instruction *birth : uses->births) {
    continueAfter(birth);
    ir.CreateMemSet(twin, ir.getInt8(0), bytes, twin->getAlign());
  }
  for (llvm::StoreInst *store : uses->stores) {
    continueAfter(store);
    ir.CreateStore(ir.getInt8(1), inTwin.lookup(store->getPointerOperand()));
  }
  llvm::Value *rule = ir.CreateGlobalString(
      formatText("{}{} must be given a value before it is read",
                 variable.getAllocatedType()->isArrayTy() ? "this element of " : "",
                 validText(variableIn(variable)->getName().str())));
  for (llvm::LoadInst *load : uses->loads) {
    continueAfter(load);
    llvm::Value *isSet = ir.CreateLoad(ir.getInt8Ty(), inTwin.lookup(load->getPointerOperand()));
    llvm::CallInst *guard = callPureMarker(ir, Marker::IfSet, load->getType(), {isSet, rule, load});
    load->replaceUsesWithIf(guard, [&](llvm::Use &use) {
      // `asm("MOV %0, SYS_CNT" : "+l"(ticks))` names as an input what it only writes.
      const auto *call = llvm::dyn_cast<llvm::CallInst>(use.getUser());
      return call != guard && !(call && call->isInlineAsm());
    });
  }
}

} // namespace ptovm::cxx
