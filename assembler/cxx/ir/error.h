// What stops the translation of a statement or a kernel.
#pragma once

#include <stdexcept>
#include <string>

namespace llvm {
class DILocation;
}

namespace ptovm::cxx {

struct Error : std::runtime_error {
  std::string help;
  /// Null for the instruction that is being lowered, or else for the kernel.
  const llvm::DILocation *place;

  explicit Error(const std::string &message, std::string advice = {},
                 const llvm::DILocation *at = nullptr)
      : std::runtime_error(message), help(std::move(advice)), place(at) {}
};

} // namespace ptovm::cxx
