// Between a line for a shell and its words.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace ptovm {

/// The words as one line for a shell, quoted where they need it.
std::string joinForShell(llvm::ArrayRef<std::string> words);

/// Splits the text as a shell would, and takes its quotes off.
void appendShellWords(llvm::StringRef text, std::vector<std::string> &words);

} // namespace ptovm
