#include "assembler/cxx/ir/undefined.h"

#include "assembler/cxx/ir/markers.h"

#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

namespace ptovm::cxx {
namespace {

constexpr uint64_t unsetPointer = 0xDEAD0000;

/// With `dereferenceable`, a pass may load what the source only loads under a condition.
template <typename Holder>
void dropPromises(Holder &holder) {
  llvm::AttributeMask promises = llvm::AttributeFuncs::getUBImplyingAttributes();
  promises.addAttribute(llvm::Attribute::NonNull).addAttribute(llvm::Attribute::NoAlias);
  holder.removeRetAttrs(promises);
  for (unsigned position = 0; position < holder.arg_size(); ++position)
    holder.removeParamAttrs(position, promises);
}

void hideIfStray(llvm::Use &address, uint64_t bytes, const llvm::DataLayout &layout) {
  llvm::APInt offset(64, 0);
  const auto *slot = llvm::dyn_cast<llvm::AllocaInst>(
      address->stripAndAccumulateConstantOffsets(layout, offset, true));
  const std::optional<llvm::TypeSize> size = slot ? slot->getAllocationSize(layout) : std::nullopt;
  if (size && bytes != 0 && (offset.ugt(*size) || bytes > *size - offset.getZExtValue()))
    hideOperand(address);
}

} // namespace

void keepUndefinedPaths(llvm::Function &function) {
  function.removeFnAttr(llvm::Attribute::MustProgress);
  dropPromises(function);
  for (llvm::BasicBlock &block : function) {
    // Nothing can be thrown: a `throw` is refused like any call of the C++ runtime.
    if (auto *invoke = llvm::dyn_cast<llvm::InvokeInst>(block.getTerminator()))
      llvm::changeToCall(invoke);
    llvm::Instruction *last = block.getTerminator();
    last->setMetadata(llvm::LLVMContext::MD_loop, nullptr);
    if (llvm::isa<llvm::UnreachableInst>(last))
      llvm::IRBuilder<>(last).CreateIntrinsic(llvm::Intrinsic::trap, {}, {});
    for (llvm::Instruction &instruction : llvm::make_early_inc_range(block)) {
      instruction.dropPoisonGeneratingAnnotations();
      instruction.setMetadata(llvm::LLVMContext::MD_noundef, nullptr);
      if (llvm::isa<llvm::AssumeInst>(instruction))
        instruction.eraseFromParent();
      else if (auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction))
        dropPromises(*call);
    }
  }
  llvm::removeUnreachableBlocks(function);
}

void hideOperand(llvm::Use &operand) {
  llvm::IRBuilder<> ir(llvm::cast<llvm::Instruction>(operand.getUser()));
  operand.set(callPureMarker(ir, Marker::Hidden, operand->getType(), {operand.get()}));
}

void hideStrayAccesses(llvm::Function &function) {
  const llvm::DataLayout &layout = function.getDataLayout();
  for (llvm::Instruction &access : llvm::instructions(function)) {
    if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(access))
      hideIfStray(access.getOperandUse(access.getNumOperands() - 1),
                  layout.getTypeStoreSize(llvm::getLoadStoreType(&access)), layout);
    auto *bulk = llvm::dyn_cast<llvm::MemIntrinsic>(&access);
    if (const auto *length = bulk ? llvm::dyn_cast<llvm::ConstantInt>(bulk->getLength()) : nullptr)
      for (llvm::Use &argument : bulk->args())
        if (argument->getType()->isPointerTy())
          hideIfStray(argument, length->getZExtValue(), layout);
  }
}

bool defineOperands(llvm::Instruction &instruction) {
  bool changed = false;
  for (llvm::Use &operand : instruction.operands()) {
    llvm::Type *type = operand->getType();
    // A choice between a number and nothing may still fold to that number.
    if (!llvm::isa<llvm::UndefValue>(operand) || type->isAggregateType() || type->isVectorTy() ||
        (llvm::isa<llvm::PHINode>(instruction) && !type->isPointerTy()))
      continue;
    llvm::Constant *stray =
        llvm::ConstantInt::get(llvm::Type::getInt64Ty(type->getContext()), unsetPointer);
    operand.set(type->isPointerTy() ? llvm::ConstantExpr::getIntToPtr(stray, type)
                                    : llvm::Constant::getNullValue(type));
    changed = true;
  }
  return changed;
}

} // namespace ptovm::cxx
