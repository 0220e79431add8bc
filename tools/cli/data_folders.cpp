#include "tools/cli/data_folders.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace ptovm {
namespace {

std::string findDataFolder(const std::string &installed, const std::string &inCheckout) {
  static char addressInExecutable = 0;
  const std::string executable = llvm::sys::fs::getMainExecutable("ptovm", &addressInExecutable);
  for (const std::string &relative :
       {PTOVM_DATA_FROM_BINARY "/" + installed, PTOVM_CHECKOUT_FROM_BINARY "/" + inCheckout}) {
    llvm::SmallString<256> folder = llvm::sys::path::parent_path(executable);
    llvm::sys::path::append(folder, relative);
    llvm::sys::path::remove_dots(folder, /*remove_dot_dot=*/true);
    if (llvm::sys::fs::is_directory(folder))
      return std::string(folder);
  }
  return PTOVM_CHECKOUT "/" + inCheckout;
}

} // namespace

const std::string &standardLibraryFolder() {
  static const std::string folder = findDataFolder("stdlib", "stdlib");
  return folder;
}

std::string instructionExamplesFolder() { return findDataFolder("isa", "tests/golden/isa"); }

} // namespace ptovm
