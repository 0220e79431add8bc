#pragma once

#include "interp/check/checker.h"
#include "interp/engine/machine.h"
#include "interp/run/run_tensors.h"

namespace ptovm {

/// An `uninitialized` warning for each tensor that has bytes which nothing wrote, in one of
/// `results` or under an `.expect`.
Diagnostics findUnwrittenResults(const Machine &machine, const Checker &checker,
                                 llvm::ArrayRef<TensorResult> results);

} // namespace ptovm
