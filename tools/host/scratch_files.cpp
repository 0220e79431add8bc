#include "tools/host/scratch_files.h"

#include "interp/state/fault.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Signals.h>

namespace ptovm {

ScratchFiles::~ScratchFiles() {
  for (const std::string &path : paths_) {
    (void)llvm::sys::fs::remove(path);
    llvm::sys::DontRemoveFileOnSignal(path);
  }
}

std::string ScratchFiles::add(llvm::StringRef extension) {
  llvm::SmallString<128> path;
  if (const std::error_code error = llvm::sys::fs::createTemporaryFile("ptovm", extension, path))
    throw Fault(Code::Input, "cannot make a temporary file: " + error.message());
  llvm::sys::RemoveFileOnSignal(path);
  const std::scoped_lock lock(mutex_);
  return paths_.emplace_back(path);
}

} // namespace ptovm
