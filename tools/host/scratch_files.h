#pragma once

#include <llvm/ADT/StringRef.h>

#include <mutex>
#include <string>
#include <vector>

namespace ptovm {

/// Temporary files, which go when it does, or on a signal. Threads may share it.
class ScratchFiles {
public:
  ScratchFiles() = default;
  ScratchFiles(const ScratchFiles &) = delete;
  ScratchFiles &operator=(const ScratchFiles &) = delete;
  ~ScratchFiles();

  /// The path of a new, empty file.
  std::string add(llvm::StringRef extension);

private:
  std::mutex mutex_;
  std::vector<std::string> paths_;
};

} // namespace ptovm
