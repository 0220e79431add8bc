#include "tests/unit/support/scratch_folder.h"

#include "interp/io/files.h"
#include "tests/unit/support/paths.h"

#include <doctest/doctest.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Path.h>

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

std::vector<std::string> ScratchFolder::list() const { return namesIn(path_); }

} // namespace ptovm::test
