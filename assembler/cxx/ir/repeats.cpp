#include "assembler/cxx/ir/repeats.h"

#include "assembler/cxx/ir/markers.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>

#include <unordered_map>

namespace ptovm::cxx {
namespace {

const llvm::Value *stackSlotOf(const llvm::Value *address) {
  return llvm::dyn_cast<llvm::AllocaInst>(llvm::getUnderlyingObject(address));
}

/// The loads of each stack slot since the last store that could have changed it.
class StackLoads {
public:
  /// An earlier load that gave the same value, if there is one.
  llvm::Instruction *meet(llvm::Instruction &instruction) {
    if (auto *load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
      const llvm::Value *slot = stackSlotOf(load->getPointerOperand());
      if (!slot || !load->isSimple())
        return nullptr;
      llvm::Instruction *&first = loads_[slot][{load->getPointerOperand(), load->getType()}];
      return first ? first : std::exchange(first, load);
    }
    const auto *store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
    if (const llvm::Value *slot = store ? stackSlotOf(store->getPointerOperand()) : nullptr)
      loads_.erase(slot);
    else if (instruction.mayWriteToMemory() && !leavesStackAlone(instruction))
      loads_.clear();
    return nullptr;
  }

private:
  /// A header can spell a store to any address, but only through `Marker::Pointer`.
  static bool leavesStackAlone(const llvm::Instruction &instruction) {
    return markerOf(&instruction) &&
           llvm::none_of(instruction.operands(), [](const llvm::Value *operand) {
             return markerOf(operand) == Marker::Pointer;
           });
  }

  llvm::DenseMap<const llvm::Value *,
                 llvm::DenseMap<std::pair<llvm::Value *, llvm::Type *>, llvm::Instruction *>>
      loads_;
};

/// Arithmetic, by its operation and operands.
class Computations {
public:
  explicit Computations(llvm::Function &function) : dominators_(function) {}

  llvm::Instruction *meet(llvm::Instruction &instruction) {
    if (!llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::GetElementPtrInst>(instruction))
      return nullptr;
    llvm::Instruction *&latest = latest_[llvm::hash_combine(
        instruction.getOpcode(), instruction.getType(),
        llvm::hash_combine_range(instruction.value_op_begin(), instruction.value_op_end()))];
    if (latest && latest->isIdenticalTo(&instruction) &&
        dominators_.dominates(latest->getParent(), instruction.getParent()))
      return latest;
    latest = &instruction;
    return nullptr;
  }

private:
  llvm::DominatorTree dominators_;
  std::unordered_map<size_t, llvm::Instruction *> latest_;
};

} // namespace

void removeRepeats(llvm::Function &function) {
  Computations computations(function);
  for (llvm::BasicBlock *block : llvm::ReversePostOrderTraversal(&function)) {
    StackLoads loads;
    for (llvm::Instruction &instruction : llvm::make_early_inc_range(*block)) {
      llvm::Instruction *earlier = loads.meet(instruction);
      if (!earlier)
        earlier = computations.meet(instruction);
      if (!earlier)
        continue;
      instruction.replaceAllUsesWith(earlier);
      instruction.eraseFromParent();
    }
  }
}

} // namespace ptovm::cxx
