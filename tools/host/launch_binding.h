// Joins a kernel with the arguments of one launch, and with all the GM that it could reach.
#pragma once

#include "interp/run/run_tensors.h"
#include "tools/host/allocations.h"

namespace ptovm {

struct BoundLaunch {
  std::vector<TensorInput> inputs;
  /// A line for each pointer that is in no allocation. It is a fault only if the kernel uses it.
  std::vector<std::string> strayPointers;
};

/// `module` has one entry, and `arguments` has a word for each of its parameters. An allocation's
/// tensor gets the name and the type of the first parameter that points to it.
BoundLaunch bindLaunch(Module &module, llvm::ArrayRef<uint64_t> arguments,
                       const Allocations &allocations);

} // namespace ptovm
