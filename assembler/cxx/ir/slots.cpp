#include "assembler/cxx/ir/slots.h"

#include <llvm/IR/IntrinsicInst.h>

namespace ptovm::cxx {
namespace {

bool addUses(const llvm::Value &address, SlotUses &uses) {
  for (const llvm::Use &use : address.uses()) {
    llvm::User *user = use.getUser();
    if (auto *step = llvm::dyn_cast<llvm::GetElementPtrInst>(user))
      uses.steps.push_back(step);
    else if (auto *load = llvm::dyn_cast<llvm::LoadInst>(user))
      uses.loads.push_back(load);
    else if (auto *store = llvm::dyn_cast<llvm::StoreInst>(user);
             store && store->getValueOperand() != &address)
      uses.stores.push_back(store);
    else if (auto *mark = llvm::dyn_cast<llvm::LifetimeIntrinsic>(user); !mark)
      return false;
    else if (mark->getIntrinsicID() == llvm::Intrinsic::lifetime_start)
      uses.births.push_back(mark);
  }
  return true;
}

} // namespace

std::optional<SlotUses> usesOfSlot(const llvm::AllocaInst &slot) {
  SlotUses uses;
  bool isContained = addUses(slot, uses);
  for (size_t next = 0; isContained && next < uses.steps.size(); ++next)
    isContained = addUses(*uses.steps[next], uses);
  return isContained ? std::optional(std::move(uses)) : std::nullopt;
}

} // namespace ptovm::cxx
