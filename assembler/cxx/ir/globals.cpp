#include "assembler/cxx/ir/globals.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>

namespace ptovm::cxx {
namespace {

constexpr uint64_t mostMovedBytes = 1024;

/// Looks through constant expressions, to the instructions and the initialisers that hold them.
bool hasUser(const llvm::Value &value, llvm::function_ref<bool(const llvm::User &)> test) {
  return llvm::any_of(value.users(), [&](const llvm::User *user) {
    return llvm::isa<llvm::ConstantExpr>(user) ? hasUser(*user, test) : test(*user);
  });
}

const llvm::Function *functionOf(const llvm::User &user) {
  const auto *instruction = llvm::dyn_cast<llvm::Instruction>(&user);
  return instruction ? instruction->getFunction() : nullptr;
}

bool runsAtStartUp(const llvm::Function &function,
                   llvm::SmallPtrSetImpl<const llvm::Function *> &seen) {
  if (!seen.insert(&function).second)
    return false;
  return function.getName().starts_with("__cxx_global_var_init") ||
         llvm::any_of(function.uses(), [&](const llvm::Use &use) {
           const auto *call = llvm::dyn_cast<llvm::CallBase>(use.getUser());
           return call && call->isCallee(&use) && runsAtStartUp(*call->getFunction(), seen);
         });
}

bool onlyReads(const llvm::User &user) {
  return llvm::isa<llvm::LoadInst>(user) ||
         (llvm::isa<llvm::GetElementPtrInst>(user) && !hasUser(user, std::not_fn(onlyReads)));
}

bool canMove(const llvm::GlobalVariable &global, const llvm::Function &kernel) {
  return !global.isConstant() && global.hasInitializer() &&
         global.getDataLayout().getTypeAllocSize(global.getValueType()) <= mostMovedBytes &&
         hasUser(global, [&](const llvm::User &user) { return functionOf(user) == &kernel; }) &&
         !hasUser(global, [](const llvm::User &user) { return !functionOf(user); }) &&
         !global.getInitializer()->needsRelocation() && !isSetAtStartUp(global);
}

} // namespace

bool isSetAtStartUp(const llvm::GlobalVariable &global) {
  llvm::SmallPtrSet<const llvm::Function *, 16> seen;
  return !global.isConstant() && hasUser(global, [&](const llvm::User &user) {
    const llvm::Function *function = functionOf(user);
    return function && !onlyReads(user) && runsAtStartUp(*function, seen);
  });
}

void moveGlobalsToStack(llvm::Function &kernel) {
  for (llvm::GlobalVariable &global : kernel.getParent()->globals()) {
    if (!canMove(global, kernel))
      continue;
    llvm::convertUsersOfConstantsToInstructions({&global}, &kernel);
    llvm::IRBuilder<> ir(&kernel.getEntryBlock().front());
    llvm::AllocaInst *local = ir.CreateAlloca(global.getValueType(), nullptr, global.getName());
    global.replaceUsesWithIf(local,
                             [&](llvm::Use &use) { return functionOf(*use.getUser()) == &kernel; });
    if (global.getInitializer()->isNullValue())
      ir.CreateMemSet(local, ir.getInt8(0),
                      global.getDataLayout().getTypeAllocSize(global.getValueType()),
                      local->getAlign());
    else
      ir.CreateStore(global.getInitializer(), local);
  }
}

} // namespace ptovm::cxx
