// What `--limit` sets: bounds that keep a runaway program from taking all time or memory.
#pragma once

#include "isa/diag/diagnostic.h"

#include <llvm/Support/Error.h>

namespace ptovm {

struct ResourceLimits {
  uint64_t sourceBytes = uint64_t{1} << 24;
  uint64_t nesting = 256;
  uint64_t expansion = uint64_t{1} << 20;
  uint64_t includeDepth = 64;
  uint64_t tensorBytes = uint64_t{1} << 33;
  uint64_t cores = 16384;
  /// These are for whoever runs the program.
  uint64_t work = 0; ///< Zero unless it is given.
  uint64_t memoryBytes = uint64_t{1} << 34;
  uint64_t outputBytes = uint64_t{1} << 26;
};

using LimitField = uint64_t ResourceLimits::*;

/// Applies the `NAME=N` of one `--limit`.
llvm::Error setLimit(ResourceLimits &limits, llvm::StringRef assignment);

/// The refusal when `what`, such as "the nesting of macros", passes a limit. It has no site yet.
Diagnostic limitExceeded(const ResourceLimits &limits, LimitField field, llvm::StringRef what);

} // namespace ptovm
