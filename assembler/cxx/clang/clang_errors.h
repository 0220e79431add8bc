// Reads what Clang prints about a file that does not compile.
#pragma once

#include "isa/diag/diagnostic.h"
#include "isa/diag/source_map.h"

namespace ptovm::cxx {

/// What Clang is to call the code that is made from `--entry`.
inline constexpr llvm::StringLiteral entryOptionFile = "<entry>";

/// The errors, at lines of the files in `sources`, to which it adds their locations. One that lies
/// in another file is shown at the user's line that led to it.
Diagnostics readClangErrors(llvm::StringRef log, SourceMap &sources);

/// What the debug information calls a file that Clang knows as `path`.
std::string sourceNameOf(llvm::StringRef path);

} // namespace ptovm::cxx
