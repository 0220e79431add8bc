// Assembles a program from texts that are in no file.
#pragma once

#include "tools/session/prepared_run.h"

namespace ptovm {

/// `texts` are those of the program and of the further files of `original`'s source map, which were
/// `headers` when it was assembled. Null if they do not assemble.
std::unique_ptr<LoadedProgram> loadEdited(ProgramRequest request, llvm::ArrayRef<std::string> texts,
                                          const PreparedRun &original,
                                          llvm::ArrayRef<std::string> headers);

} // namespace ptovm
