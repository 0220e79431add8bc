// What a file's `// RUN:` comments say about how the vendor's assembler is called on it.
#pragma once

#include "isa/table/card.h"

namespace ptovm::ir {

/// From the commands that are expected to succeed.
struct RunComments {
  explicit RunComments(llvm::StringRef text);

  std::optional<Product> product; ///< Of the first `--pto-arch`.
  bool insertsSync = false;
  /// By the `--pto-level` of those commands, or of the others if there is none. Empty unless they
  /// all name one, and agree.
  std::optional<bool> isLevel3;
};

} // namespace ptovm::ir
