// Which files are mapped now. Reading a mapping past the end of a file that has shrunk raises
// SIGBUS, and a handler can learn here which file it was.
#pragma once

#include <llvm/Support/MemoryBuffer.h>

#include <memory>

namespace ptovm {

/// The same bytes, known to `mappedFileAt` for as long as they live.
std::unique_ptr<llvm::MemoryBuffer> trackMapping(std::unique_ptr<llvm::MemoryBuffer> mapping);

/// The file's path, or nothing. Safe in a signal handler.
llvm::StringRef mappedFileAt(const void *address);

} // namespace ptovm
