// One `__global__` function, as an entry with a section for each kind of core that it runs on.
#pragma once

#include "assembler/cxx/lower/lowering.h"

namespace ptovm::cxx {

/// A kernel as it was compiled for one side.
struct KernelSide {
  CompiledFile *file = nullptr;
  llvm::Function *function = nullptr; ///< Null if that side does not have the kernel.
};

struct KernelSource {
  std::string name;
  KernelSide vector;
  KernelSide cube; ///< The same as `vector` if the file is compiled only once.
};

/// Errors go to the builder.
void lowerKernel(Translation &translation, const KernelSource &source);

} // namespace ptovm::cxx
