// What `run` and `profile` say at their end.
#pragma once

#include "tools/report/console.h"
#include "tools/session/run.h"

namespace ptovm {

/// `printed` is what the program printed, which only JSON holds.
void reportRun(const Console &console, const RunResult &result, llvm::StringRef printed);

} // namespace ptovm
