#pragma once

#include "tools/support/options.h"

#include <optional>

namespace ptovm {

/// Hands each value to its option in the order typed, so the last of a repeated one wins. If the
/// words ask for help, it returns that instead. `command` and `summary` are for help and messages.
std::optional<std::string> parseOptions(const OptionList &options,
                                        llvm::ArrayRef<std::string> words, llvm::StringRef command,
                                        llvm::StringRef summary = {});

} // namespace ptovm
