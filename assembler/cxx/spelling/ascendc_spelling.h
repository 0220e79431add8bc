// Synchronisation and the names of instructions, as a kernel in Ascend C has them.
#pragma once

#include "isa/module/module.h"

namespace ptovm::cxx {

/// Whether the files use Ascend C, and not the tile API as well.
bool isWrittenInAscendC(const Module &module);

/// Empty if only the compiler's own function can say it. `id` is that of a flag or a mutex.
std::optional<std::string> ascendCCallFor(const SyncStep &step, const std::string &id,
                                          const Module &module);

/// Ascend C's word for a mnemonic, if it has one.
std::optional<llvm::StringRef> ascendCNameOf(llvm::StringRef mnemonic);

} // namespace ptovm::cxx
