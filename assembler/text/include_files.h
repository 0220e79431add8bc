// Finds and reads the files that `.include` names.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>

namespace ptovm {

struct IncludeFile {
  std::string path;
  uint64_t bytes = 0;
  bool isLibrary = false; ///< Named in `<>`, and so included only once.
};

/// `operand` is `"name"`, looked for beside `includer` and then in the folders, or `<name>`, looked
/// for in the folders alone. Both functions throw a `SyntaxError` that points at it.
IncludeFile findInclude(llvm::StringRef operand, llvm::StringRef includer,
                        llvm::ArrayRef<std::string> folders);
std::string readInclude(llvm::StringRef operand, const IncludeFile &file);

} // namespace ptovm
