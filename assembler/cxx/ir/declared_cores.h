// The cores that a kernel's source names for it, as `__vector__` and Ascend C's task types do.
#pragma once

#include <llvm/IR/Function.h>

namespace ptovm::cxx {

/// How many of each kind a block has.
struct DeclaredCores {
  int64_t cube = 0;
  int64_t vector = 0;
};

/// For a flattened kernel. Throws an `Error` if no block has such cores.
std::optional<DeclaredCores> coresDeclaredBy(llvm::Function &kernel);

} // namespace ptovm::cxx
