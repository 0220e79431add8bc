#pragma once

#include <llvm/Support/MathExtras.h>

#include <cstdint>

namespace ptovm {

/// `llvm::alignTo` for signed numbers.
inline int64_t roundUpTo(int64_t count, int64_t unit) {
  return llvm::divideCeilSigned(count, unit) * unit;
}

} // namespace ptovm
