// Variables outside functions. Each core has its own copy, which starts afresh in each launch.
#pragma once

#include <llvm/IR/Function.h>
#include <llvm/IR/GlobalVariable.h>

namespace ptovm::cxx {

/// Whether code that runs before `main` has a hand in its value. A kernel never runs that code.
bool isSetAtStartUp(const llvm::GlobalVariable &global);

/// Makes the small variables of a flattened kernel local, so that they too can live in registers.
/// The counters behind `Event` ids then fold to constants.
void moveGlobalsToStack(llvm::Function &kernel);

} // namespace ptovm::cxx
