// `fix` from a file's bytes to a file's bytes.
#pragma once

#include "tools/fix/fix.h"

namespace ptovm {

struct EditedFile {
  std::string path;
  std::string contents; ///< Saved as the file was.
  std::string hunks;    ///< Of a unified diff; empty if nothing has changed.
};

struct FixedFile : FixResult {
  EditedFile program;
  std::vector<EditedFile> changedHeaders;

  /// Of all files. `output` is where the program goes, and `folder` as for `unifiedDiff`.
  std::string diff(const std::string &output, const std::string &folder = {}) const;
};

class FileFixer {
public:
  /// Refuses a program that cannot be fixed or run. All but `request` must outlive it.
  FileFixer(const ProgramRequest &program, llvm::StringRef contents, const RunRequest &request,
            const Surroundings &surroundings);

  const PreparedRun &original() const { return original_; }
  /// `onProgress` is told how many lines have been added.
  FixedFile fix(std::function<void(size_t)> onProgress = {}) const;

private:
  const ProgramRequest &program_;
  llvm::StringRef contents_;
  PreparedRun original_;
};

} // namespace ptovm
