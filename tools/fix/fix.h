// Inserts the synchronisation that a program's findings ask for, and keeps only what is needed. As
// a last resort it removes a half that is one too many.
#pragma once

#include "tools/fix/draft.h"
#include "tools/session/prepared_run.h"

namespace ptovm {

struct FixRequest {
  llvm::StringRef text; ///< It must assemble.
  /// Each version of the text is assembled as `program` says, and run as `original` is.
  const ProgramRequest &program;
  const PreparedRun &original;
  /// Told how many lines have been added, before each run.
  std::function<void(size_t)> onProgress;
  /// Of a C++ program: the texts of its source map's files from the second on.
  std::vector<std::string> headers;
};

struct FixResult {
  std::string text;
  size_t addedLines = 0;
  size_t removedStatements = 0;
  /// What the new text still reports under any of the schedules that were tried.
  Diagnostics findings;
  SourceMap sources;      ///< Of the new text.
  RunAssumptions assumed; ///< By a default run of the new text.
  std::vector<std::string> headers;
};

FixResult fixProgram(const FixRequest &request);

} // namespace ptovm
