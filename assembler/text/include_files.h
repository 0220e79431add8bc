// Finds and reads the files that `.include` names.
#pragma once

#include "assembler/builder/assembly.h"

namespace ptovm {

struct IncludeFile {
  std::string path;
  uint64_t bytes = 0;
  bool isLibrary = false; ///< Named in `<>`, and so included only once.
};

/// `operand` is `"name"`, looked for beside `includer` and then in the folders, or `<name>`, looked
/// for in the folders alone. Both functions throw a `SyntaxError` that points at it.
IncludeFile findInclude(llvm::StringRef operand, llvm::StringRef includer,
                        const AssemblyOptions &options);
std::string readInclude(llvm::StringRef operand, const IncludeFile &file);

} // namespace ptovm
