// The level of PTO IR below tiles, which has a syntax of its own in places.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace ptovm::ir {

/// Throws an `Error` at the first op or type of that level. `text` need not be well formed.
void refuseMicroOps(llvm::StringRef text);

} // namespace ptovm::ir
