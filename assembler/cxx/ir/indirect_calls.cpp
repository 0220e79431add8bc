#include "assembler/cxx/ir/indirect_calls.h"

#include "assembler/cxx/ir/markers.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/CallPromotionUtils.h>

namespace ptovm::cxx {
namespace {

/// Only `delete` calls these destructors, and a kernel has no heap.
bool freesItsObject(const llvm::Function &function) {
  return function.getName().starts_with("_ZN") && function.getName().ends_with("D0Ev");
}

std::vector<llvm::Function *> possibleCallees(llvm::Function &kernel) {
  llvm::SetVector<llvm::Constant *> reached;
  const auto reachOperands = [&](llvm::User &user) {
    for (llvm::Value *operand : user.operands())
      if (llvm::isa<llvm::Constant>(operand) && !llvm::isa<llvm::ConstantData>(operand))
        reached.insert(llvm::cast<llvm::Constant>(operand));
  };
  reached.insert(&kernel);
  std::vector<llvm::Function *> callees;
  for (size_t next = 0; next < reached.size();) {
    llvm::Constant *constant = reached[next++];
    auto *function = llvm::dyn_cast<llvm::Function>(constant);
    if (!function) {
      reachOperands(*constant);
      continue;
    }
    if (function->hasAddressTaken() && !freesItsObject(*function) &&
        !function->getName().starts_with("__cxa_"))
      callees.push_back(function);
    for (llvm::Instruction &instruction : llvm::instructions(*function))
      reachOperands(instruction);
  }
  return callees;
}

bool isInside(const llvm::CallInst &call, const llvm::Function &function) {
  for (const llvm::DILocation *at = call.getDebugLoc(); at; at = at->getInlinedAt())
    if (at->getScope()->getSubprogram() == function.getSubprogram())
      return true;
  return false;
}

} // namespace

bool chooseAmongCallees(llvm::Function &kernel) {
  std::vector<llvm::CallInst *> calls;
  for (llvm::Instruction &instruction : llvm::instructions(kernel))
    if (auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction);
        call && !call->isInlineAsm() && !llvm::isa<llvm::GlobalValue>(call->getCalledOperand()))
      calls.push_back(call);
  if (calls.empty())
    return false;
  const std::vector<llvm::Function *> callees = possibleCallees(kernel);
  for (llvm::CallInst *call : calls) {
    for (llvm::Function *callee : callees)
      if (callee->getFunctionType() == call->getFunctionType() && !isInside(*call, *callee))
        llvm::promoteCallWithIfThenElse(*call, callee);
    llvm::IRBuilder<> ir(call);
    callMarker(ir, Marker::Assert, ir.getVoidTy(),
               {ir.getFalse(), ir.CreateGlobalString("a call through a pointer must reach a "
                                                     "function of its type, and not recurse")});
    if (!call->use_empty())
      call->replaceAllUsesWith(llvm::Constant::getNullValue(call->getType()));
    call->eraseFromParent();
  }
  return true;
}

} // namespace ptovm::cxx
