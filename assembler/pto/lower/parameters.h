// Values that no op computes: the parameters of an entry, and what is declared without contents.
#pragma once

#include "assembler/pto/lower/lowering.h"

namespace ptovm::ir {

/// Zero, a new tile, or a view of no memory.
Binding blankValue(Lowering &lowering, const Type &type, llvm::StringRef name);

/// How many scalars an array or a struct holds.
int64_t cellCount(const Type &type);

/// What the caller of an entry must give. A view is a pointer, followed by a scalar for each
/// extent written `?`; a tile starts unwritten.
std::vector<Parameter> declareParameters(Lowering &lowering, const Function &function);

/// The function's arguments, made of the registers of `parameters`.
Bindings bindParameters(Lowering &lowering, const Function &function,
                        llvm::ArrayRef<Parameter> parameters);

} // namespace ptovm::ir
