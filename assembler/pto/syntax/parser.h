// MLIR text to a syntax tree. Only ops with regions or successors have a grammar of their own;
// the rest are read as a loose sequence of operands, keywords, literals, attributes and types.
#pragma once

#include "assembler/pto/syntax/op.h"

namespace ptovm::ir {

/// The tree points into `text`. `checkName` sees each op's name before its body is read, and
/// throws for one whose syntax cannot be known. Throws an `Error`.
File parse(llvm::StringRef text, llvm::function_ref<void(llvm::StringRef)> checkName);

} // namespace ptovm::ir
