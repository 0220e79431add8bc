// `trim` from a file's bytes to a file's bytes: it takes out the synchronisation that no size of a
// program needs, and narrows barriers on all pipes to flags.
#pragma once

#include "tools/fix/source_files.h"
#include "tools/session/prepared_run.h"

namespace ptovm {

/// The runs may not need it, but it could not be shown to be needless.
struct KeptStatement {
  std::string file;
  uint32_t line = 0; ///< In the new text; 0 stands for the whole file.
  std::string reason;
};

struct TrimResult {
  struct Cycles {
    int64_t before = 0;
    int64_t after = 0;
  };

  size_t removedStatements = 0; ///< With the barriers that are narrowed.
  size_t narrowedBarriers = 0;
  size_t addedLines = 0;
  std::optional<Cycles> cycles; ///< Empty if the program does not run clean, and is left as it is.
  /// The arguments that were given, and then each that was varied, with its values.
  std::vector<std::string> checked;
  std::vector<KeptStatement> kept;
  /// These are of a default run of the new text.
  Diagnostics findings;
  SourceMap sources;
  RunAssumptions assumed;
};

struct TrimmedFile : TrimResult, EditedFiles {};

class FileTrimmer {
public:
  /// Refuses a program that cannot be edited or run. All but `request` must outlive it.
  FileTrimmer(const ProgramRequest &program, llvm::StringRef contents, const RunRequest &request,
              const Surroundings &surroundings);

  const PreparedRun &original() const { return original_; }
  /// `onProgress` is told how many statements have been removed.
  TrimmedFile edit(const std::function<void(size_t)> &onProgress = {}) const;

private:
  llvm::StringRef contents_;
  std::shared_ptr<const LoadedProgram> loaded_;
  PreparedRun original_;
};

} // namespace ptovm
