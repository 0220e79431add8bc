// `fix` from a file's bytes to a file's bytes.
#pragma once

#include "tools/fix/fix.h"
#include "tools/fix/source_files.h"

namespace ptovm {

struct FixedFile : FixResult, EditedFiles {};

class FileFixer {
public:
  /// Refuses a program that cannot be fixed or run. All but `request` must outlive it.
  FileFixer(const ProgramRequest &program, llvm::StringRef contents, const RunRequest &request,
            const Surroundings &surroundings);

  const PreparedRun &original() const { return original_; }
  /// `onProgress` is told how many lines have been added.
  FixedFile edit(std::function<void(size_t)> onProgress = {}) const;

private:
  const ProgramRequest &program_;
  llvm::StringRef contents_;
  PreparedRun original_;
};

} // namespace ptovm
