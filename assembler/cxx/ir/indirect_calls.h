// Calls through pointers, and virtual calls, whose target is known only at run time.
#pragma once

#include <llvm/IR/Function.h>

namespace ptovm::cxx {

/// Makes each a choice among direct calls, of the functions whose addresses the kernel can come by.
/// Any other target stops the run. Returns whether there was such a call.
bool chooseAmongCallees(llvm::Function &kernel);

} // namespace ptovm::cxx
