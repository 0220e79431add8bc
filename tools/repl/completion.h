#pragma once

#include "interp/engine/machine.h"

namespace ptovm {

struct Completions {
  size_t typed = 0;               ///< The length of the word before the cursor.
  std::vector<std::string> words; ///< Sorted. Each starts with that word.
};

/// Commands, mnemonics, directives or the program's names, as fits the line up to the cursor.
Completions completeLine(const Machine &machine, llvm::StringRef line);

} // namespace ptovm
