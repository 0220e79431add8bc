// All that a command knows of its surroundings. Commands use nothing else, so that tests can run
// many of them at once in one process.
#pragma once

#include "tools/support/surroundings.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <chrono>

namespace ptovm {

/// Results go to `out`, findings and remarks to `err`. Each has colours enabled only if it is a
/// terminal, `TERM` is not `dumb` and `NO_COLOR` is not set.
struct Console : Surroundings {
  Console(llvm::raw_ostream &results, llvm::raw_ostream &remarks,
          std::optional<std::string> standardInput = {}, std::string workingFolder = {})
      : Console({results, std::move(standardInput), std::move(workingFolder)}, remarks) {}
  Console(Surroundings surroundings, llvm::raw_ostream &remarks)
      : Surroundings(std::move(surroundings)), err(remarks) {}

  llvm::raw_ostream &err;
  bool quiet = false; ///< `--quiet`: no closing summary and no progress line.

  /// Replaces a file whole or not at all; `-` is `out`.
  void save(llvm::StringRef path, llvm::function_ref<void(llvm::raw_ostream &)> write) const;
};

/// A line that is rewritten in place on a terminal, once the work has lasted a second.
class ProgressLine {
public:
  explicit ProgressLine(const Console &console);
  ProgressLine(const ProgressLine &) = delete;
  ProgressLine &operator=(const ProgressLine &) = delete;
  ~ProgressLine() { clear(); }

  /// Calls `text` only when it is time to redraw. For one thread at a time.
  void update(llvm::function_ref<std::string()> text);
  /// Call it before printing anything else.
  void clear();

private:
  const Console &console_;
  bool enabled_;
  bool drawn_ = false;
  std::chrono::steady_clock::time_point nextDraw_;
};

} // namespace ptovm
