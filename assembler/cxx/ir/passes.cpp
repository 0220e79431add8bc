#include "assembler/cxx/ir/passes.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Transforms/Scalar/ADCE.h>
#include <llvm/Transforms/Scalar/InstSimplifyPass.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>

namespace ptovm::cxx {
namespace {

template <typename Pass>
bool runPass(Pass pass, llvm::Function &function, llvm::FunctionAnalysisManager &analyses) {
  const llvm::PreservedAnalyses preserved = pass.run(function, analyses);
  analyses.invalidate(function, preserved);
  return !preserved.areAllPreserved();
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
  bool changed = runPass(llvm::SROAPass(llvm::SROAOptions::ModifyCFG), function, analyses_);
  changed |= runPass(llvm::InstSimplifyPass(), function, analyses_);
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
