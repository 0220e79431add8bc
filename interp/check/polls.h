// Finds the scalar loads that poll: the address is fixed in the innermost loop, which is left by
// comparing the value with something fixed there.
#pragma once

#include "isa/module/module.h"

namespace ptovm {

enum class PollKind : uint8_t {
  None,
  Poll,
  Unrefreshed, ///< A cached poll with nothing in its loop that could invalidate the line.
};

IdVector<CodeIndex, PollKind> findPolls(const Module &module);

} // namespace ptovm
