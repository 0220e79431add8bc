// The files of a program that a command edits, from their bytes to texts and back.
#pragma once

#include "isa/support/saved_text.h"
#include "tools/session/program_request.h"

namespace ptovm {

struct EditedFile {
  std::string path;
  std::string contents; ///< Saved as the file was.
  std::string hunks;    ///< Of a unified diff; empty if nothing has changed.
};

struct EditedFiles {
  EditedFile program;
  std::vector<EditedFile> changedHeaders;

  /// Of all files. `output` is where the program goes, and `folder` as for `unifiedDiff`.
  std::string diff(const std::string &output, const std::string &folder = {}) const;
};

/// Returns `contents`, unless it is bytecode. `command` is the one that would edit it.
llvm::StringRef requireText(llvm::StringRef contents, llvm::StringRef path,
                            llvm::StringRef command);

class SourceFiles {
public:
  /// Reads the headers of a C++ program, which are the further files of its source map.
  SourceFiles(const ProgramRequest &program, llvm::StringRef contents, const SourceMap &sources);

  const std::string &text() const { return files_.front().saved.text(); }
  std::vector<std::string> headers() const;
  EditedFiles editedTo(llvm::StringRef text, llvm::ArrayRef<std::string> headers) const;

private:
  struct SavedFile {
    SavedFile(std::string name, llvm::StringRef bytes);
    EditedFile editedTo(llvm::StringRef text) const;

    std::string path;
    std::string contents;
    SavedText saved;
  };

  std::vector<SavedFile> files_;
};

} // namespace ptovm
