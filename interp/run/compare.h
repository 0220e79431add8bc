// `--compare`: a whole tensor against a file.
#pragma once

#include "interp/state/global_memory.h"

namespace ptovm {

/// A value passes if it is within `absolute + relative * |wanted|`. A NaN matches only a NaN, and
/// an infinity only itself.
struct Tolerance {
  double relative = 0;
  double absolute = 0;
};

/// An `expect` finding with the number of mismatches, the worst and the first few; empty if there
/// is none. `tensor` describes `buffer`, and `wantedName` names `wanted` in the message.
std::optional<Diagnostic> compareTensor(const Global &tensor, const GlobalMemory &memory,
                                        Buffer buffer, const TensorSource &wanted,
                                        llvm::StringRef wantedName, Tolerance tolerance);

} // namespace ptovm
