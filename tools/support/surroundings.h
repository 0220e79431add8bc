// All that a piece of work knows of the process around it. Nothing else is used, so that tests and
// the API can do many at once.
#pragma once

#include <llvm/Support/raw_ostream.h>

#include <functional>
#include <optional>
#include <string>

namespace ptovm {

struct Assembly;

struct Surroundings {
  /// Stands for standard output.
  llvm::raw_ostream &out;
  /// Stands for standard input, which is read only if this is empty.
  std::optional<std::string> input;
  /// Stands for the working directory, unless it is empty.
  std::string folder;
  bool json = false;        ///< `--json`: `out` gets one JSON value and nothing else.
  bool keepsOutput = false; ///< `out` is held in memory, so `--limit output` bounds it.
  /// Sees every program that is assembled, even one with errors.
  std::function<void(const Assembly &)> onAssembled;

  /// Every path from the user goes through this before it is opened.
  std::string resolve(llvm::StringRef path) const;
};

} // namespace ptovm
