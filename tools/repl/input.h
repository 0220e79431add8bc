// Feeds a REPL its lines.
#pragma once

#include "tools/repl/repl.h"

namespace ptovm {

/// What Ctrl-C sets while `readStandardInput` runs.
std::atomic<bool> &interruptRequest();

/// On a terminal: with a prompt, editing, history and completion.
void readStandardInput(Repl &repl);

void readScript(Repl &repl, llvm::StringRef script);

} // namespace ptovm
