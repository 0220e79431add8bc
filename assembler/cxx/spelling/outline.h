// Finds the statements of a C++ file from its tokens alone, with no preprocessing.
#pragma once

#include "isa/module/spelling.h"

namespace ptovm::cxx {

/// One that holds others comes before them. The `}` of each block counts as one.
std::vector<SourceStatement> outlineOf(llvm::StringRef text);

} // namespace ptovm::cxx
