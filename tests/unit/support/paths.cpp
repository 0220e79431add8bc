#include "tests/unit/support/paths.h"

#include "interp/io/files.h"

#include <doctest/doctest.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <algorithm>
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

std::string contentsOf(const std::string &path) { return readFile(path, 0)->getBuffer().str(); }

std::vector<std::string> namesIn(const std::string &folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (llvm::sys::fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error))
    names.push_back(llvm::sys::path::filename(entry->path()).str());
  std::ranges::sort(names);
  return names;
}

} // namespace ptovm::test
