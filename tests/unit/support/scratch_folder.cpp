#include "tests/unit/support/scratch_folder.h"

#include "interp/io/files.h"

#include <doctest/doctest.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Path.h>

#include <algorithm>

namespace ptovm::test {

ScratchFolder::ScratchFolder() {
  llvm::SmallString<128> created;
  REQUIRE_FALSE(static_cast<bool>(llvm::sys::fs::createUniqueDirectory("ptovm-test", created)));
  path_ = std::string(created);
}

ScratchFolder::~ScratchFolder() { (void)llvm::sys::fs::remove_directories(path_); }

std::string ScratchFolder::write(llvm::StringRef name, llvm::StringRef contents) const {
  std::string file = path(name);
  (void)llvm::sys::fs::create_directories(llvm::sys::path::parent_path(file));
  writeFile(file, [&](llvm::raw_ostream &out) { out << contents; });
  return file;
}

std::string ScratchFolder::read(llvm::StringRef name) const { return contentsOf(path(name)); }

std::vector<std::string> ScratchFolder::list() const {
  std::vector<std::string> names;
  std::error_code error;
  for (llvm::sys::fs::directory_iterator entry(path_, error), end; !error && entry != end;
       entry.increment(error))
    names.push_back(llvm::sys::path::filename(entry->path()).str());
  std::ranges::sort(names);
  return names;
}

std::string contentsOf(const std::string &path) { return readFile(path, 0)->getBuffer().str(); }

} // namespace ptovm::test
