#pragma once

#include "isa/diag/diagnostic.h"

namespace ptovm {

/// Where a message names an option of the command line, names the API's setting instead.
Diagnostics wordedForApi(Diagnostics diagnostics);

} // namespace ptovm
