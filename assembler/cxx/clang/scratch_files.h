#pragma once

#include <llvm/Support/FileSystem.h>

#include <mutex>
#include <string>
#include <vector>

namespace ptovm::cxx {

/// Temporary files, which go when it does, or on a signal. Threads may share it.
class ScratchFiles {
public:
  ScratchFiles() = default;
  ScratchFiles(const ScratchFiles &) = delete;
  ScratchFiles &operator=(const ScratchFiles &) = delete;
  ~ScratchFiles();

  /// The absolute path of a new file.
  llvm::Expected<std::string> add(llvm::StringRef extension, llvm::StringRef contents = {},
                                  llvm::sys::fs::perms permissions = llvm::sys::fs::owner_read |
                                                                     llvm::sys::fs::owner_write);

private:
  std::mutex mutex_;
  std::vector<std::string> paths_;
};

} // namespace ptovm::cxx
