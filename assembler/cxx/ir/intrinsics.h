// LLVM's intrinsics that the machine has no instruction for.
#pragma once

#include <llvm/IR/Function.h>

namespace ptovm::cxx {

/// Writes out rotations, reversals, checked and saturating arithmetic and the classes of floats.
/// No pass may follow, since some steps would be undefined to it.
void expandIntrinsics(llvm::Function &function);

} // namespace ptovm::cxx
