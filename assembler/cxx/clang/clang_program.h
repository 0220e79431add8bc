// Finds Clang, and runs it without a shell.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <string>

namespace ptovm::cxx {

/// `PTOVM_CLANG`, or else the first Clang 19 on `PATH`. It may be the C driver, so whoever links
/// with it passes `--driver-mode=g++`. The error names the package to install.
llvm::Expected<std::string> findClang();

/// Macros that multiply would otherwise take all the memory of the host.
inline constexpr uint64_t mostClangBytes = uint64_t{1} << 32;

/// Returns its exit status. It reads no input, and all that it prints goes to the file `log`.
/// Several threads may call it at once.
llvm::Expected<int> runClang(llvm::StringRef clang, llvm::ArrayRef<std::string> arguments,
                             llvm::StringRef log, uint64_t mostBytes = mostClangBytes);

} // namespace ptovm::cxx
