#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace ptovm::test {

/// A fresh temporary folder, removed with all that it holds.
class ScratchFolder {
public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder &) = delete;
  ScratchFolder &operator=(const ScratchFolder &) = delete;
  ~ScratchFolder();

  const std::string &path() const { return path_; }
  std::string path(llvm::StringRef name) const { return path_ + "/" + name.str(); }
  /// Makes the folders that `name` needs, and returns the file's path.
  std::string write(llvm::StringRef name, llvm::StringRef contents) const;
  std::string read(llvm::StringRef name) const;
  /// The names of what it holds, sorted.
  std::vector<std::string> list() const;

private:
  std::string path_;
};

} // namespace ptovm::test
