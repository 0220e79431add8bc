#include "assembler/cxx/ir/assertions.h"

#include "assembler/cxx/ir/markers.h"

#include <llvm/IR/IRBuilder.h>

namespace ptovm::cxx {

void straightenAssertions(llvm::Function &function) {
  for (llvm::BasicBlock &block : function) {
    auto *branch = llvm::dyn_cast<llvm::BranchInst>(block.getTerminator());
    if (!branch || branch->isUnconditional())
      continue;
    for (const unsigned way : {0U, 1U}) {
      auto *failure = llvm::dyn_cast<llvm::CallInst>(&branch->getSuccessor(way)->front());
      if (!failure || failure->getCalledOperand()->getName() != assertionFailure ||
          failure->arg_empty() || !llvm::isa<llvm::Constant>(failure->getArgOperand(0)))
        continue;
      llvm::IRBuilder<> ir(branch);
      ir.SetCurrentDebugLocation(failure->getDebugLoc());
      llvm::Value *test = branch->getCondition();
      callMarker(ir, Marker::Assert, ir.getVoidTy(),
                 {way == 0 ? ir.CreateNot(test) : test, failure->getArgOperand(0)});
      branch->setCondition(ir.getInt1(way != 0));
      break;
    }
  }
}

} // namespace ptovm::cxx
