#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace ptovm {

/// The hunks of a unified diff with three lines of context; empty if the texts are equal.
std::string diffLines(llvm::StringRef before, llvm::StringRef after);

/// The `---` and `+++` lines, with the paths written so that `patch` reads them back.
std::string diffHeader(llvm::StringRef pathBefore, llvm::StringRef pathAfter);

/// The hunks, if there are any, under paths that `patch -p0` accepts in `folder`, which is the
/// working directory if it is empty. For a file outside it, `patch` must run in the root.
std::string unifiedDiff(llvm::StringRef hunks, const std::string &pathBefore,
                        const std::string &pathAfter, const std::string &folder = {});

} // namespace ptovm
