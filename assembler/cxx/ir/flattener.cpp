#include "assembler/cxx/ir/flattener.h"

#include "assembler/cxx/ir/assertions.h"
#include "assembler/cxx/ir/error.h"
#include "assembler/cxx/ir/globals.h"
#include "assembler/cxx/ir/indirect_calls.h"
#include "assembler/cxx/ir/intrinsics.h"
#include "assembler/cxx/ir/markers.h"
#include "assembler/cxx/ir/repeats.h"
#include "assembler/cxx/ir/undefined.h"
#include "assembler/cxx/ir/unset_variables.h"
#include "isa/support/format.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace ptovm::cxx {
namespace {

/// Twice the depth to which Clang instantiates templates.
constexpr unsigned deepestCall = 2048;
constexpr unsigned mostRounds = 64;

/// The inliner folds what it copies, and would make nothing of a division by a constant zero or of
/// an index past a table. So it is not shown the arguments that are constants.
bool inlineWithoutFolding(llvm::CallInst &call) {
  llvm::SmallVector<llvm::Instruction *> covers;
  llvm::SmallVector<llvm::Value *> constants;
  llvm::IRBuilder<> ir(&call);
  for (llvm::Use &argument : call.args()) {
    if (!llvm::isa<llvm::Constant>(argument))
      continue;
    constants.push_back(argument);
    covers.push_back(
        ir.CreateLoad(argument->getType(), llvm::PoisonValue::get(ir.getPtrTy()), true));
    argument.set(covers.back());
  }
  llvm::InlineFunctionInfo inlined;
  const bool isInlined = llvm::InlineFunction(call, inlined, false, nullptr, false).isSuccess();
  for (const auto &[cover, constant] : llvm::zip_equal(covers, constants)) {
    cover->replaceAllUsesWith(constant);
    cover->eraseFromParent();
  }
  return isInlined;
}

void foldCalls(Marker marker, llvm::Function &function, bool value) {
  for (llvm::CallInst *call : callsOf(marker, function)) {
    call->replaceAllUsesWith(llvm::ConstantInt::getBool(call->getType(), value));
    call->eraseFromParent();
  }
}

} // namespace

/// Calls that multiply are refused long before they have filled the limit. The margin is for the
/// copies that constants will remove.
void Flattener::checkSize(const llvm::CallInst &call, uint64_t size, double copies) const {
  constexpr uint64_t margin = 64;
  const uint64_t most = limits_.expansion;
  if (size > most || (size > most / margin &&
                      static_cast<double>(size) * copies / margin > static_cast<double>(most)))
    throw Error(formatText("the kernel, with its calls inlined, exceeds the limit of {} "
                           "instructions; --limit expansion=N raises it",
                           most),
                {}, call.getDebugLoc());
}

bool Flattener::inlineCalls(llvm::Function &function, Nesting nesting) {
  std::vector<llvm::CallInst *> calls;
  llvm::DenseMap<const llvm::Value *, unsigned> counts;
  for (llvm::Instruction &instruction : llvm::instructions(function))
    if (auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
      calls.push_back(call);
      ++counts[call->getCalledOperand()->stripPointerCastsAndAliases()];
    }
  uint64_t size = function.getInstructionCount();
  bool changed = false;
  // From the last, so that splitting a block moves only the code up to the next call.
  for (llvm::CallInst *call : llvm::reverse(calls)) {
    auto *callee =
        llvm::dyn_cast<llvm::Function>(call->getCalledOperand()->stripPointerCastsAndAliases());
    if (!callee || callee->isDeclaration() || callee->getFunctionType() != call->getFunctionType())
      continue;
    call->setCalledFunction(callee);
    if (nesting.depth == deepestCall)
      throw Error(formatText("calls are nested more than {} deep", deepestCall), {},
                  call->getDebugLoc());
    flatten(*callee, {nesting.depth + 1, nesting.copies * counts[callee]});
    Progress &progress = progress_[callee];
    if (progress != Progress::Done) {
      progress = Progress::Recursive;
      continue;
    }
    size += callee->getInstructionCount();
    checkSize(*call, size, nesting.copies);
    changed |= inlineWithoutFolding(*call);
  }
  return changed;
}

void Flattener::flatten(llvm::Function &function, Nesting nesting) {
  if (!progress_.try_emplace(&function, Progress::Begun).second)
    return;
  try {
    straightenAssertions(function);
    keepUndefinedPaths(function);
    const std::vector<llvm::AllocaInst *> numbers = numberVariablesOf(function);
    inlineCalls(function, nesting);
    for (llvm::AllocaInst *variable : numbers)
      guardUnsetReads(*variable);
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
    changed |= inlineCalls(function, {});
    if (!changed)
      break;
  }
}

llvm::Function &Flattener::specialise(llvm::Function &kernel, CoreKind kind) {
  llvm::ValueToValueMapTy copies;
  llvm::Function &copy = *llvm::CloneFunction(&kernel, copies);
  settle(copy);
  // The steps below must see all the code, or a variable would be in two places.
  for (unsigned depth = 0; depth < mostRounds && chooseAmongCallees(copy); ++depth)
    settle(copy);
  foldCalls(Marker::OnCube, copy, kind != CoreKind::Vector);
  foldCalls(Marker::OnVector, copy, kind != CoreKind::Cube);
  names_.resolve(copy, true);
  moveGlobalsToStack(copy);
  settle(copy);
  expandIntrinsics(copy);
  removeRepeats(copy);
  names_.nameValues(copy);
  return copy;
}

} // namespace ptovm::cxx
