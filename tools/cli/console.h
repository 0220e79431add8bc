// All that a command knows of its surroundings. Commands use nothing else, so that tests can run
// many of them at once in one process.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/raw_ostream.h>

#include <chrono>
#include <functional>
#include <optional>
#include <string>

namespace ptovm {

struct Assembly;

struct Console {
  /// Results go to `out`, findings and remarks to `err`. Each has colours enabled only if it is a
  /// terminal, `TERM` is not `dumb` and `NO_COLOR` is not set.
  llvm::raw_ostream &out;
  llvm::raw_ostream &err;
  /// Stands for standard input, which is read only if this is empty.
  std::optional<std::string> input;
  /// Stands for the working directory, unless it is empty.
  std::string folder;
  bool json = false;        ///< `--json`: `out` gets one JSON value and nothing else.
  bool quiet = false;       ///< `--quiet`: no closing summary and no progress line.
  bool keepsOutput = false; ///< `out` is held in memory, so `--limit output` bounds it.
  /// Sees every program that the command assembles, even one with errors.
  std::function<void(const Assembly &)> onAssembled;

  /// Every path from the user goes through this before it is opened.
  std::string resolve(llvm::StringRef path) const;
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
