// LLVM takes undefined behaviour as leave to delete the code that leads to it. A simulator must
// run that code, and stop there.
#pragma once

#include <llvm/IR/Function.h>

namespace ptovm::cxx {

/// Takes away all that Clang has promised of a function that no pass has changed.
void keepUndefinedPaths(llvm::Function &function);

/// No pass can see what the operand is, so none can find the instruction undefined.
void hideOperand(llvm::Use &operand);

/// Hides the address of each access that is known to lie outside its local variable.
void hideStrayAccesses(llvm::Function &function);

/// A number that was never set becomes 0, and such a pointer an address that is out of bounds.
bool defineOperands(llvm::Instruction &instruction);

} // namespace ptovm::cxx
