// Stops a run that uses a local number, or an element of an array of them, that has no value yet.
#pragma once

#include <llvm/IR/Instructions.h>

namespace ptovm::cxx {

/// The function's own, so it is called before any call is inlined.
std::vector<llvm::AllocaInst *> numberVariablesOf(llvm::Function &function);

/// Gives the variable a twin that tells which elements are set, and passes each value that is read
/// through `Marker::IfSet`. Both fold away where it is plain that the value is set, or not used.
/// A variable whose address is kept anywhere is left alone.
void guardUnsetReads(llvm::AllocaInst &variable);

} // namespace ptovm::cxx
