// The table of folders in docs/architecture.md is the order in which they may use each other.
#include "tests/unit/support/paths.h"

#include <doctest/doctest.h>
#include <llvm/ADT/StringExtras.h>

#include <filesystem>
#include <ostream>

namespace ptovm::test {
namespace {

std::vector<std::string> foldersOfArchitecture() {
  const std::string page = contentsOf(sourcePath("docs/architecture.md"));
  const llvm::StringRef section =
      llvm::StringRef(page).split("## Folders").second.split("\n## ").first;
  std::vector<std::string> folders;
  for (llvm::StringRef line : llvm::split(section, '\n'))
    if (line.consume_front("| `"))
      for (const llvm::StringRef name : llvm::split(line.split(" |").first, ", "))
        folders.push_back(name.trim('`').str());
  return folders;
}

/// The place in the table of the file's folder. A folder that is not there goes with its parent,
/// unless that is at the top level.
std::optional<size_t> rankOfFile(const std::vector<std::string> &folders,
                                 const std::filesystem::path &file) {
  std::filesystem::path folder = file.parent_path();
  do {
    if (const auto found = std::ranges::find(folders, folder.string()); found != folders.end())
      return found - folders.begin();
    folder = folder.parent_path();
  } while (folder.has_parent_path());
  return std::nullopt;
}

} // namespace

TEST_CASE("a folder uses only those before it in the architecture's table") {
  namespace fs = std::filesystem;
  const std::vector<std::string> folders = foldersOfArchitecture();
  for (const std::string &folder : folders)
    CHECK_MESSAGE(fs::is_directory(sourcePath(folder)), folder);

  size_t includes = 0;
  for (const char *top : {"isa", "assembler", "interp", "tools"})
    for (const fs::directory_entry &entry : fs::recursive_directory_iterator(sourcePath(top))) {
      if (entry.path().extension() != ".h" && entry.path().extension() != ".cpp")
        continue;
      const fs::path file = entry.path().lexically_relative(sourcePath(""));
      const std::optional<size_t> rank = rankOfFile(folders, file);
      REQUIRE_MESSAGE(rank, file.string(), " is in no folder of the table");
      const std::string text = contentsOf(entry.path());
      for (llvm::StringRef line : llvm::split(text, '\n'))
        if (line.consume_front("#include \"")) {
          const llvm::StringRef used = line.split('"').first;
          const bool crossesOver =
              top == llvm::StringRef("interp") && used.starts_with("assembler");
          const bool isAllowed =
              !crossesOver && rankOfFile(folders, used.str()).value_or(SIZE_MAX) <= *rank;
          CHECK_MESSAGE(isAllowed, file.string(), " includes ", used.str());
          ++includes;
        }
    }
  CHECK(includes > folders.size());
}

} // namespace ptovm::test
