#pragma once

#include <llvm/Support/Process.h>

#include <string>

namespace ptovm::test {

/// How a longer run of a random test is asked for.
inline uint64_t numberInEnvironment(llvm::StringRef name, uint64_t fallback) {
  const std::optional<std::string> text = llvm::sys::Process::GetEnv(name);
  return text ? std::stoull(*text) : fallback;
}

} // namespace ptovm::test
