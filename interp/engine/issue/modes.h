// What the atomic mode and the vector mask of a core do to the work that it issues.
#pragma once

#include "interp/engine/issue/issue.h"

namespace ptovm {

/// Applies them to the work, and leaves them as the vendor's library does after it.
void applyModes(const Issue &issue, Work &work, Pipe pipe);

} // namespace ptovm
