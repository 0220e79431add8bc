// Clang's errors about the parts of Ascend C that ptovm's headers lack, in the user's words.
#pragma once

#include "isa/diag/diagnostic.h"

namespace ptovm::cxx {

/// Rewrites the finding if its message is about such a part, and says whether it surely is.
bool nameMissingApi(Diagnostic &finding, bool usesAscendC);

} // namespace ptovm::cxx
