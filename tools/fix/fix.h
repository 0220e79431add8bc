// Inserts the synchronisation that a program's findings ask for, and keeps only what is needed.
#pragma once

#include "interp/run/simulation.h"
#include "tools/fix/draft.h"

namespace ptovm {

struct Runnable {
  std::shared_ptr<const Program> program;
  RunOptions options; ///< Its schedule is ignored.
};

struct FixRequest {
  llvm::StringRef text; ///< It must assemble.
  Dialect dialect = Dialect::Assembly;
  /// Assembles a version of the text. The result is empty if that has errors.
  std::function<std::optional<Runnable>(llvm::StringRef)> load;
  /// Told how many lines have been added, before each run.
  std::function<void(size_t)> onProgress;
};

struct FixResult {
  std::string text;
  size_t addedLines = 0;
  /// What the new text still reports under any of the schedules that were tried.
  Diagnostics findings;
  SourceMap sources;      ///< Of the new text.
  RunAssumptions assumed; ///< By a default run of the new text.
};

FixResult fixProgram(const FixRequest &request);

} // namespace ptovm
