#pragma once

#include <llvm/Support/raw_ostream.h>

namespace ptovm {

/// Syntax highlighting for .pto assembly as a TextMate grammar, made from the instruction table.
void writeTextMateGrammar(llvm::raw_ostream &out);

} // namespace ptovm
