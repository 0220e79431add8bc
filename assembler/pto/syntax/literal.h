// Numbers of the IR that have a type. Each function throws an `Error` at one that does not fit it.
#pragma once

#include "assembler/pto/syntax/type.h"

namespace ptovm::ir {

/// The number as an element of `type`. An integer may fit as a signed or as an unsigned one.
Scalar literalValue(llvm::StringRef text, const Type &type);

/// For `text : typeName` in an attribute. A type that is not a scalar's says nothing.
void checkTypedLiteral(llvm::StringRef text, llvm::StringRef typeName);

} // namespace ptovm::ir
