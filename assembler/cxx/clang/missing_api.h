// Clang's errors about the parts of Ascend C that ptovm's headers lack, in the user's words.
#pragma once

#include "isa/diag/diagnostic.h"

namespace ptovm::cxx {

/// Rewrites the finding if its message is about such a part. Returns whether that part is a whole
/// style of programming, whose other errors would only repeat it.
bool nameMissingApi(Diagnostic &finding, bool usesAscendC);

} // namespace ptovm::cxx
