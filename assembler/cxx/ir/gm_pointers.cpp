#include "assembler/cxx/ir/gm_pointers.h"

#include "assembler/cxx/ir/markers.h"
#include "assembler/cxx/ir/slots.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>

namespace ptovm::cxx {
namespace {

/// Each access asks, so a longer search is given up. The address then tells, during the run.
constexpr size_t mostOrigins = 64;

using Origins = llvm::SmallSetVector<const llvm::Value *, 8>;

/// The pointer that `number` is, perhaps with offsets added; null if there is none.
const llvm::Value *pointerInSum(const llvm::Value *number, unsigned depth = 4) {
  if (const auto *cast = llvm::dyn_cast<llvm::PtrToIntInst>(number))
    return cast->getPointerOperand();
  const auto *sum = llvm::dyn_cast<llvm::BinaryOperator>(number);
  if (!sum || sum->getOpcode() != llvm::Instruction::Add || depth == 0)
    return nullptr;
  const llvm::Value *left = pointerInSum(sum->getOperand(0), depth - 1);
  return left ? left : pointerInSum(sum->getOperand(1), depth - 1);
}

/// What a local array holds, or else the address: a pointer that lies in GM is one to GM.
bool addOriginsOfLoad(const llvm::LoadInst &load, Origins &origins) {
  const auto *slot =
      llvm::dyn_cast<llvm::AllocaInst>(llvm::getUnderlyingObject(load.getPointerOperand()));
  if (!slot) {
    origins.insert(load.getPointerOperand());
    return true;
  }
  const std::optional<SlotUses> uses =
      slot->hasNUsesOrMore(mostOrigins) ? std::nullopt : usesOfSlot(*slot);
  if (uses)
    for (const llvm::StoreInst *store : uses->stores)
      origins.insert(store->getValueOperand());
  return uses.has_value();
}

/// False if the pointer is made in any other way.
bool addOrigins(const llvm::Value &pointer, Origins &origins) {
  if (const auto *load = llvm::dyn_cast<llvm::LoadInst>(&pointer))
    return addOriginsOfLoad(*load, origins);
  if (const auto *cast = llvm::dyn_cast<llvm::IntToPtrInst>(&pointer)) {
    const llvm::Value *source = pointerInSum(cast->getOperand(0));
    if (source)
      origins.insert(source);
    return source != nullptr;
  }
  if (!llvm::isa<llvm::GetElementPtrInst, llvm::PHINode, llvm::SelectInst>(pointer))
    return false;
  for (const llvm::Value *operand : llvm::cast<llvm::User>(pointer).operands())
    if (operand->getType()->isPointerTy())
      origins.insert(operand);
  return true;
}

} // namespace

bool isMeantForGm(const llvm::Value *pointer) {
  Origins origins;
  origins.insert(pointer);
  for (size_t next = 0; next < origins.size(); ++next) {
    const llvm::Value *origin = origins[next];
    if (origins.size() > mostOrigins || !origin->getType()->isPointerTy())
      return false;
    if (markerOf(origin) != Marker::Parameter && !addOrigins(*origin, origins))
      return false;
  }
  return true;
}

} // namespace ptovm::cxx
