// The range check of a count, length or stride that is known only at run time.
#pragma once

#include "interp/semantics/execution.h"

namespace ptovm {

/// Returns `value`. It is a `bad-operand` fault unless it is from 0 to `most`.
inline int64_t boundedField(llvm::StringRef what, int64_t value, int64_t most = UINT16_MAX) {
  if (value < 0 || value > most)
    throw Fault(Code::BadOperand, formatText("{} is from 0 to {}, not {}", what, most, value));
  return value;
}

} // namespace ptovm
