// Assembles a program from texts that are in no file.
#pragma once

#include "tools/session/prepared_run.h"

#include <list>

namespace ptovm {

/// `texts` are those of the program and of the further files of `original`'s source map, which were
/// `headers` when it was assembled. Null if they do not assemble.
std::unique_ptr<LoadedProgram> loadEdited(ProgramRequest request, llvm::ArrayRef<std::string> texts,
                                          const PreparedRun &original,
                                          llvm::ArrayRef<std::string> headers);

/// Keeps the last few, since C++ takes far longer to compile than to run.
class EditedPrograms {
public:
  /// The arguments are those of `loadEdited`, and must outlive it.
  EditedPrograms(const ProgramRequest &request, const PreparedRun &original,
                 llvm::ArrayRef<std::string> headers)
      : request_(request), original_(original), headers_(headers) {}

  /// Null if the texts do not assemble.
  const LoadedProgram *load(const std::vector<std::string> &texts);

private:
  using Loaded = std::pair<std::vector<std::string>, std::unique_ptr<LoadedProgram>>;

  const ProgramRequest &request_;
  const PreparedRun &original_;
  llvm::ArrayRef<std::string> headers_;
  std::list<Loaded> loaded_; ///< The latest first.
};

} // namespace ptovm
