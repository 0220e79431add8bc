#include "assembler/cxx/ir/flattener.h"

#include "assembler/cxx/ir/error.h"
#include "assembler/cxx/ir/globals.h"
#include "assembler/cxx/ir/markers.h"
#include "assembler/cxx/ir/repeats.h"
#include "isa/support/format.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

namespace ptovm::cxx {
namespace {

/// Twice the depth to which Clang instantiates templates.
constexpr unsigned deepestCall = 2048;
constexpr unsigned mostRounds = 16;

/// LLVM takes undefined behaviour as leave to delete the code that leads to it. A simulator must
/// run that code, and stop there.
void keepUndefinedPaths(llvm::Function &function) {
  function.removeFnAttr(llvm::Attribute::MustProgress);
  for (llvm::BasicBlock &block : function) {
    // Nothing can be thrown: a `throw` is refused like any call of the C++ runtime.
    if (auto *invoke = llvm::dyn_cast<llvm::InvokeInst>(block.getTerminator()))
      llvm::changeToCall(invoke);
    llvm::Instruction *last = block.getTerminator();
    last->setMetadata(llvm::LLVMContext::MD_loop, nullptr);
    if (llvm::isa<llvm::UnreachableInst>(last))
      llvm::IRBuilder<>(last).CreateIntrinsic(llvm::Intrinsic::trap, {}, {});
    for (llvm::Instruction &instruction : block)
      if (auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction))
        for (unsigned position = 0; position < call->arg_size(); ++position)
          call->removeParamAttr(position, llvm::Attribute::NoUndef);
  }
  llvm::removeUnreachableBlocks(function);
}

void foldCalls(Marker marker, llvm::Function &function, bool value) {
  for (llvm::CallInst *call : callsOf(marker, function)) {
    call->replaceAllUsesWith(llvm::ConstantInt::getBool(call->getType(), value));
    call->eraseFromParent();
  }
}

} // namespace

bool Flattener::inlineCalls(llvm::Function &function, unsigned depth) {
  std::vector<llvm::CallInst *> calls;
  for (llvm::Instruction &instruction : llvm::instructions(function))
    if (auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction))
      calls.push_back(call);
  uint64_t size = function.getInstructionCount();
  bool changed = false;
  // From the last, so that splitting a block moves only the code up to the next call.
  for (llvm::CallInst *call : llvm::reverse(calls)) {
    auto *callee =
        llvm::dyn_cast<llvm::Function>(call->getCalledOperand()->stripPointerCastsAndAliases());
    if (!callee || callee->isDeclaration() || callee->getFunctionType() != call->getFunctionType())
      continue;
    call->setCalledFunction(callee);
    if (depth == deepestCall)
      throw Error(formatText("calls are nested more than {} deep", deepestCall), {},
                  call->getDebugLoc());
    flatten(*callee, depth + 1);
    Progress &progress = progress_[callee];
    if (progress != Progress::Done) {
      progress = Progress::Recursive;
      continue;
    }
    size += callee->getInstructionCount();
    if (size > limits_.expansion) {
      const Diagnostic refusal = limitExceeded(limits_, &ResourceLimits::expansion,
                                               "the size of the kernel, with its calls inlined,");
      throw Error(refusal.message, refusal.help, call->getDebugLoc());
    }
    llvm::InlineFunctionInfo inlined;
    changed |= llvm::InlineFunction(*call, inlined, false, nullptr, false).isSuccess();
  }
  return changed;
}

void Flattener::flatten(llvm::Function &function, unsigned depth) {
  if (!progress_.try_emplace(&function, Progress::Begun).second)
    return;
  try {
    keepUndefinedPaths(function);
    inlineCalls(function, depth);
  } catch (const Error &) {
    progress_.erase(&function);
    throw;
  }
  passes_.simplify(function);
  if (names_.resolve(function, false))
    passes_.simplify(function);
  if (progress_[&function] == Progress::Begun)
    progress_[&function] = Progress::Done;
}

/// Each step can open the way for another: a promoted object may hold a function's address.
void Flattener::settle(llvm::Function &function) {
  for (unsigned round = 0; round < mostRounds; ++round) {
    bool changed = passes_.simplify(function);
    changed |= passes_.removeDeadCode(function);
    changed |= names_.resolve(function, false);
    changed |= inlineCalls(function, 0);
    if (!changed)
      break;
  }
}

llvm::Function &Flattener::specialise(llvm::Function &kernel, CoreKind kind) {
  llvm::ValueToValueMapTy copies;
  llvm::Function &copy = *llvm::CloneFunction(&kernel, copies);
  settle(copy);
  foldCalls(Marker::OnCube, copy, kind != CoreKind::Vector);
  foldCalls(Marker::OnVector, copy, kind != CoreKind::Cube);
  names_.resolve(copy, true);
  moveGlobalsToStack(copy);
  settle(copy);
  removeRepeats(copy);
  names_.nameValues(copy);
  return copy;
}

} // namespace ptovm::cxx
