#include "assembler/cxx/clang/scratch_files.h"

#include "isa/support/fatal_signals.h"
#include "isa/support/format.h"

#include <llvm/Support/Path.h>
#include <llvm/Support/Signals.h>

namespace ptovm::cxx {

ScratchFiles::~ScratchFiles() {
  for (const std::string &path : paths_) {
    std::ignore = llvm::sys::fs::remove(path);
    llvm::sys::DontRemoveFileOnSignal(path);
  }
}

llvm::Expected<std::string> ScratchFiles::add(llvm::StringRef extension, llvm::StringRef contents,
                                              llvm::sys::fs::perms permissions) {
  llvm::SmallString<128> folder;
  llvm::sys::path::system_temp_directory(true, folder);
  llvm::SmallString<128> path;
  int descriptor = -1;
  std::error_code error = llvm::sys::fs::make_absolute(folder);
  if (!error)
    error = llvm::sys::fs::createUniqueFile(folder + "/ptovm-%%%%%%%%." + extension, descriptor,
                                            path, llvm::sys::fs::OF_None, permissions);
  if (!error) {
    removeOnFatalSignal(path);
    llvm::raw_fd_ostream out(descriptor, true);
    out << contents;
    out.close();
    error = out.error();
    out.clear_error();
    const std::scoped_lock lock(mutex_);
    paths_.emplace_back(path);
  }
  if (error)
    return llvm::createStringError(
        formatText("cannot make a temporary file in {}: {}; TMPDIR names the folder", folder.str(),
                   error.message()));
  return std::string(path);
}

} // namespace ptovm::cxx
