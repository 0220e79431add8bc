// How Clang must compile a kernel.
#pragma once

#include "assembler/cxx/clang/compile.h"

namespace ptovm::cxx {

/// Everything but the files to read and write.
std::vector<std::string> clangFlagsFor(Side side, const AssemblyOptions &options);

/// A spelling of `path` that Clang cannot take for an option. `sourceNameOf` undoes it.
std::string asClangPath(llvm::StringRef path);

} // namespace ptovm::cxx
