// The front end for C++ kernels.
#pragma once

#include "assembler/builder/assembly.h"

namespace ptovm {

/// One entry for each kernel of the file, or only for the one that `options.entry` names.
Assembly translateCxx(std::string text, llvm::StringRef path, const AssemblyOptions &options);

} // namespace ptovm
