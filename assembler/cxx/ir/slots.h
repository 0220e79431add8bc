// Local variables that are still in memory.
#pragma once

#include <llvm/IR/Instructions.h>

namespace ptovm::cxx {

struct SlotUses {
  std::vector<llvm::GetElementPtrInst *> steps; ///< Each comes after the one that it starts from.
  std::vector<llvm::LoadInst *> loads;
  std::vector<llvm::StoreInst *> stores;
  std::vector<llvm::Instruction *> births; ///< Where its lifetime starts.
};

/// Empty if the address goes anywhere else, so that other code may reach the variable.
std::optional<SlotUses> usesOfSlot(const llvm::AllocaInst &slot);

} // namespace ptovm::cxx
