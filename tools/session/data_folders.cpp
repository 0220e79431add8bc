#include "tools/session/data_folders.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <dlfcn.h>
#include <link.h>

namespace ptovm {
namespace {

/// The file that holds this code, and the way from its folder to the installed data.
struct CodeHome {
  std::string file;
  llvm::StringRef installedData;
};

CodeHome findCodeHome() {
  static char addressInCode = 0;
  Dl_info info{};
  link_map *object = nullptr;
  llvm::SmallString<256> library;
  // The executable is the object without a name.
  if (dladdr1(&addressInCode, &info, reinterpret_cast<void **>(&object), RTLD_DL_LINKMAP) != 0 &&
      *object->l_name != '\0' && !llvm::sys::fs::real_path(object->l_name, library))
    return {std::string(library), PTOVM_DATA_FROM_LIBRARY};
  return {llvm::sys::fs::getMainExecutable("ptovm", &addressInCode), PTOVM_DATA_FROM_BINARY};
}

std::string findDataFolder(const std::string &installed, const std::string &inCheckout) {
  const CodeHome home = findCodeHome();
  // The Python package has its data beside its code.
  for (const std::string &relative : {installed, home.installedData.str() + "/" + installed,
                                      PTOVM_CHECKOUT_FROM_BINARY "/" + inCheckout}) {
    llvm::SmallString<256> folder = llvm::sys::path::parent_path(home.file);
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

std::string hostRuntimeLibrary() {
  const std::string folder = llvm::sys::path::parent_path(findCodeHome().file).str();
  llvm::SmallString<256> library(folder + "/libptovm_acl.so");
  if (!llvm::sys::fs::exists(library))
    library = folder + "/" PTOVM_RUNTIME_FROM_BINARY "/libptovm_acl.so";
  llvm::sys::path::remove_dots(library, /*remove_dot_dot=*/true);
  return std::string(library);
}

std::string instructionExamplesFolder() { return findDataFolder("isa", "tests/golden/isa"); }

} // namespace ptovm
