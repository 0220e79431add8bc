// What `info` says.
#pragma once

#include "tools/report/console.h"
#include "tools/session/program_info.h"

namespace ptovm {

void reportInfo(const Console &console, const LoadedProgram &program,
                llvm::ArrayRef<EntryInfo> entries);

} // namespace ptovm
