#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace ptovm {

/// The hunks of a unified diff with three lines of context; empty if the texts are equal.
std::string diffLines(llvm::StringRef before, llvm::StringRef after);

/// The `---` and `+++` lines, with the paths written so that `patch` reads them back.
std::string diffHeader(llvm::StringRef pathBefore, llvm::StringRef pathAfter);

} // namespace ptovm
