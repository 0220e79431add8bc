// The few passes that a kernel goes through. None removes, merges or moves an access to memory
// other than the stack, so the machine sees every access that the source has, at its own line.
#pragma once

#include <llvm/IR/PassManager.h>

namespace ptovm::cxx {

class Passes {
public:
  Passes();

  /// Promotes objects to registers, and folds constants and branches. Returns whether it did any.
  bool simplify(llvm::Function &function);
  bool removeDeadCode(llvm::Function &function);

private:
  llvm::FunctionAnalysisManager analyses_;
};

} // namespace ptovm::cxx
