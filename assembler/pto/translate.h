// The front end for PTO IR, the MLIR text of the vendor's compiler.
#pragma once

#include "assembler/builder/assembly.h"

namespace ptovm {

/// Whether decoded text starts as MLIR does and assembly cannot.
bool looksLikePtoIr(llvm::StringRef text);

/// Each function of the decoded `text` becomes an entry kernel, except a private one that is
/// called: calls are inlined.
Assembly translatePtoIr(llvm::StringRef text, llvm::StringRef path, const AssemblyOptions &options);

} // namespace ptovm
