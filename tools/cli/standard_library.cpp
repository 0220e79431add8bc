#include "tools/cli/standard_library.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace ptovm {
namespace {

std::string findStandardLibrary() {
  static char addressInExecutable = 0;
  const std::string executable = llvm::sys::fs::getMainExecutable("ptovm", &addressInExecutable);
  for (const char *relative : {PTOVM_STDLIB_WHEN_INSTALLED, PTOVM_STDLIB_WHEN_BUILT}) {
    llvm::SmallString<256> folder = llvm::sys::path::parent_path(executable);
    llvm::sys::path::append(folder, relative);
    llvm::sys::path::remove_dots(folder, /*remove_dot_dot=*/true);
    if (llvm::sys::fs::is_directory(folder))
      return std::string(folder);
  }
  return PTOVM_STDLIB_SOURCE;
}

} // namespace

const std::string &standardLibraryFolder() {
  static const std::string folder = findStandardLibrary();
  return folder;
}

} // namespace ptovm
