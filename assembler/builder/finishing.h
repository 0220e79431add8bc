// The passes over a whole module that end its making.
#pragma once

#include "assembler/builder/assembly.h"

namespace ptovm {

/// Reports the first read, from `first` on, of each register that nothing writes.
void reportUnwrittenRegisters(const Module &module, CodeIndex first,
                              llvm::ArrayRef<RegisterId> assumedWritten, Diagnostics &diagnostics);

/// Also drops repeats, and whatever is past the most that are reported.
void putInSourceOrder(Diagnostics &diagnostics, const SourceMap &sources);

/// Applies the options that override a module, verifies it and checks the limits. The diagnostics
/// end up in source order, without repeats.
void admit(Assembly &assembly, const AssemblyOptions &options);

} // namespace ptovm
