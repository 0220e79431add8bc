#include "interp/io/files.h"
#include "interp/state/fault.h"
#include "tests/unit/support/scratch_folder.h"

#include <doctest/doctest.h>

#include <filesystem>
#include <ostream>

namespace ptovm::test {

TEST_CASE("an output file that is not committed leaves the old one, and nothing else") {
  const ScratchFolder folder;
  const std::string path = folder.write("x", "old");
  {
    OutputFile file(path);
    file.stream() << "new";
    file.close();
    CHECK(folder.read("x") == "old");
  }
  CHECK(folder.read("x") == "old");
  CHECK(folder.list() == std::vector<std::string>{"x"});
}

TEST_CASE("replacing a file keeps its permissions, the links to it, and a mapping of it") {
  const ScratchFolder folder;
  const std::string old(100000, 'o');
  const std::string path = folder.write("x", old);
  const auto permissions = std::filesystem::perms::owner_all;
  std::filesystem::permissions(path, permissions);
  std::filesystem::create_symlink("x", folder.path("link"));
  const auto mapped = readFile(path, 0);

  writeFile(folder.path("link"), [](llvm::raw_ostream &out) { out << "new"; });
  CHECK(folder.read("x") == "new");
  CHECK(std::filesystem::is_symlink(folder.path("link")));
  CHECK(std::filesystem::status(path).permissions() == permissions);
  CHECK(mapped->getBuffer().str() == old);
}

TEST_CASE("a folder with a percent sign in its name can be written to") {
  const ScratchFolder folder;
  folder.write("100%/x", "new");
  CHECK(folder.read("100%/x") == "new");
}

TEST_CASE("paths that cannot be used are refused") {
  const ScratchFolder folder;
  std::filesystem::create_symlink("loop", folder.path("loop"));
  CHECK_THROWS_AS(readFile(folder.path("absent"), 1), Fault);
  CHECK_THROWS_AS(readFile(folder.path(), 1), Fault);
  CHECK_THROWS_AS(checkWritable(folder.path()), Fault);
  CHECK_THROWS_AS(checkWritable(folder.path("absent/x")), Fault);
  CHECK_THROWS_AS(checkWritable(folder.write("file", "") + "/x"), Fault);
  CHECK_THROWS_AS(checkWritable(folder.path("loop")), Fault);
}

} // namespace ptovm::test
