#pragma once

#include <llvm/ADT/StringRef.h>

namespace ptovm {

/// As `llvm::sys::RemoveFileOnSignal`, but a signal that is ignored or handled stays so.
void removeOnFatalSignal(llvm::StringRef path);

} // namespace ptovm
