#include "assembler/cxx/ir/passes.h"

#include "assembler/cxx/ir/markers.h"
#include "assembler/cxx/ir/undefined.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Transforms/Scalar/ADCE.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Utils/Local.h>

namespace ptovm::cxx {
namespace {

template <typename Pass>
bool runPass(Pass pass, llvm::Function &function, llvm::FunctionAnalysisManager &analyses) {
  const llvm::PreservedAnalyses preserved = pass.run(function, analyses);
  analyses.invalidate(function, preserved);
  return !preserved.areAllPreserved();
}

bool holdsArray(const llvm::Type *type) {
  return type->isArrayTy() || llvm::any_of(type->subtypes(), holdsArray);
}

bool fillsFromConstant(const llvm::User *user, const llvm::AllocaInst &slot) {
  const auto *fill = llvm::dyn_cast<llvm::MemIntrinsic>(user);
  const auto *copy = llvm::dyn_cast<llvm::MemTransferInst>(user);
  return fill && fill->getRawDest() == &slot && llvm::isa<llvm::ConstantInt>(fill->getLength()) &&
         (!copy || llvm::isa<llvm::GlobalVariable>(copy->getRawSource()));
}

/// A copy from one local object to another.
const llvm::MemTransferInst *asLocalCopy(const llvm::User *user) {
  const auto *copy = llvm::dyn_cast<llvm::MemTransferInst>(user);
  return copy && llvm::isa<llvm::ConstantInt>(copy->getLength()) &&
                 llvm::isa<llvm::AllocaInst>(copy->getRawSource())
             ? copy
             : nullptr;
}

/// SROA leaves an object that starts as zeros or a table, and is never read. It also leaves the
/// padding of structs, which is only copied from one such object to the next.
bool removeUnreadObjects(llvm::Function &function) {
  llvm::SetVector<llvm::AllocaInst *> unread;
  for (llvm::Instruction &instruction : function.getEntryBlock())
    if (auto *slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
      unread.insert(slot);
  const auto isRead = [&](const llvm::AllocaInst *slot) {
    return !llvm::all_of(slot->users(), [&](const llvm::User *user) {
      const llvm::MemTransferInst *copy = asLocalCopy(user);
      return llvm::isa<llvm::LifetimeIntrinsic>(user) || fillsFromConstant(user, *slot) ||
             (copy && unread.contains(llvm::dyn_cast<llvm::AllocaInst>(copy->getRawDest())));
    });
  };
  while (unread.remove_if(isRead)) {
  }
  for (llvm::AllocaInst *slot : unread) {
    while (!slot->use_empty())
      slot->user_back()->eraseFromParent();
    slot->eraseFromParent();
  }
  return !unread.empty();
}

/// SROA deletes an access outside its object, and finds new ones when it promotes a pointer. So an
/// array whose address is stored stays in memory until the next time, after a check.
bool promoteObjects(llvm::Function &function, llvm::FunctionAnalysisManager &analyses) {
  hideStrayAccesses(function);
  bool changed = removeUnreadObjects(function);
  std::vector<llvm::Instruction *> pins;
  for (llvm::Instruction &instruction : llvm::instructions(function)) {
    auto *store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
    if (!store || !store->getValueOperand()->getType()->isPointerTy())
      continue;
    auto *slot =
        llvm::dyn_cast<llvm::AllocaInst>(llvm::getUnderlyingObject(store->getValueOperand()));
    if (slot && holdsArray(slot->getAllocatedType()))
      pins.push_back(new llvm::PtrToIntInst(slot, llvm::Type::getInt64Ty(slot->getContext()), "",
                                            std::next(slot->getIterator())));
  }
  changed |= runPass(llvm::SROAPass(llvm::SROAOptions::ModifyCFG), function, analyses);
  for (llvm::Instruction *pin : pins)
    pin->eraseFromParent();
  return changed;
}

bool foldInstruction(llvm::Instruction &instruction, const llvm::SimplifyQuery &query) {
  const bool changed = defineOperands(instruction);
  // A load from a table of equal values would fold whatever its index.
  if (instruction.use_empty() || (llvm::isa<llvm::LoadInst>(instruction) &&
                                  !llvm::isa<llvm::Constant>(instruction.getOperand(0))))
    return changed;
  const bool isKnownToBeSet = markerOf(&instruction) == Marker::IfSet &&
                              llvm::isa<llvm::ConstantInt>(instruction.getOperand(0)) &&
                              llvm::cast<llvm::ConstantInt>(instruction.getOperand(0))->isOne();
  llvm::Value *result =
      isKnownToBeSet ? instruction.getOperand(2) : llvm::simplifyInstruction(&instruction, query);
  if (!result)
    return changed;
  if (llvm::isa<llvm::PoisonValue>(result) &&
      llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::LoadInst>(instruction) &&
      llvm::isa<llvm::Constant>(instruction.getOperand(instruction.getNumOperands() - 1)))
    hideOperand(instruction.getOperandUse(instruction.getNumOperands() - 1));
  else
    instruction.replaceAllUsesWith(result);
  return true;
}

/// As LLVM's InstSimplify, but what is undefined stays for the machine to run.
bool foldInstructions(llvm::Function &function, const llvm::DominatorTree &dominators) {
  const llvm::SimplifyQuery query(function.getDataLayout(), nullptr, &dominators);
  bool changed = false;
  llvm::SmallVector<llvm::WeakTrackingVH> dead;
  for (llvm::BasicBlock *block : llvm::ReversePostOrderTraversal(&function))
    for (llvm::Instruction &instruction : *block) {
      changed |= foldInstruction(instruction, query);
      if (llvm::isInstructionTriviallyDead(&instruction))
        dead.emplace_back(&instruction);
    }
  return llvm::RecursivelyDeleteTriviallyDeadInstructionsPermissive(dead) || changed;
}

} // namespace

Passes::Passes() {
  analyses_.registerPass([] { return llvm::PassInstrumentationAnalysis(); });
  analyses_.registerPass([] { return llvm::DominatorTreeAnalysis(); });
  analyses_.registerPass([] { return llvm::PostDominatorTreeAnalysis(); });
  analyses_.registerPass([] { return llvm::AssumptionAnalysis(); });
  analyses_.registerPass([] { return llvm::TargetIRAnalysis(); });
  analyses_.registerPass([] { return llvm::TargetLibraryAnalysis(); });
}

bool Passes::simplify(llvm::Function &function) {
  bool changed = promoteObjects(function, analyses_);
  changed |= foldInstructions(function, analyses_.getResult<llvm::DominatorTreeAnalysis>(function));
  // Speculation would store where the source does not, and takes the lines off what it moves.
  changed |= runPass(llvm::SimplifyCFGPass(llvm::SimplifyCFGOptions().speculateBlocks(false)),
                     function, analyses_);
  // Callers go on to change the function by hand.
  analyses_.clear(function, {});
  return changed;
}

bool Passes::removeDeadCode(llvm::Function &function) {
  const bool changed = runPass(llvm::ADCEPass(), function, analyses_);
  analyses_.clear(function, {});
  return changed;
}

} // namespace ptovm::cxx
