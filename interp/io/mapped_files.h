// Files that are mapped rather than copied, and so can change under their reader. Every failure is
// a `Fault` with `Code::Input`.
#pragma once

#include <llvm/Support/MemoryBuffer.h>

#include <memory>

namespace ptovm {

/// The bytes of an open regular file: a copy of up to 16 MiB, or else a mapping. The descriptor
/// stays the caller's.
std::unique_ptr<llvm::MemoryBuffer> copyOrMapFile(int descriptor, const std::string &path);

/// Fails if `contents` maps a file that has been written to since. Call it after the last read and
/// before using what was read.
void requireUnchanged(const llvm::MemoryBuffer &contents);

/// For a handler of SIGBUS, which a read past the end of a file that has shrunk raises. If a
/// mapping holds the address, puts zeros in its place, which `requireUnchanged` will refuse.
bool blankMappingAt(const void *address);

} // namespace ptovm
