#include "tests/unit/support/paths.h"

#include <doctest/doctest.h>
#include <llvm/Support/FileSystem.h>

#include <ostream>

namespace ptovm::test {

std::string sourcePath(const std::string &relative) { return PTOVM_SOURCE_DIR "/" + relative; }

std::optional<std::string> sharedPath(const std::string &relative) {
  std::string path = sourcePath("../shared/" + relative);
  if (llvm::sys::fs::exists(path))
    return path;
  MESSAGE("skipped: there is no ", path);
  return std::nullopt;
}

} // namespace ptovm::test
