// Removes work that a kernel has done already. Unlike LLVM's own passes for this, it leaves every
// load alone that may reach GM or a scratchpad.
#pragma once

#include <llvm/IR/Function.h>

namespace ptovm::cxx {

/// Two uses of `tiles[slot]` then have the same operands, and so share a handle and its binding.
void removeRepeats(llvm::Function &function);

} // namespace ptovm::cxx
