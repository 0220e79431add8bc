// Keeps README.md and docs/ true.
#include "isa/support/format.h"
#include "isa/support/text.h"
#include "tests/unit/support/commands.h"
#include "tests/unit/support/paths.h"
#include "tests/unit/support/scratch_folder.h"
#include "tests/unit/support/text.h"
#include "tools/cli/command.h"

#include <doctest/doctest.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <filesystem>
#include <ostream>

namespace ptovm::test {
namespace {

std::vector<std::filesystem::path> manualPages() {
  std::vector<std::filesystem::path> pages = {sourcePath("README.md")};
  for (const auto &entry : std::filesystem::recursive_directory_iterator(sourcePath("docs")))
    if (entry.path().extension() == ".md")
      pages.push_back(entry.path());
  return pages;
}

/// A block is `example.pto`, unless it opens with a comment such as `; handoff.pto`.
std::string fileNameOfBlock(llvm::StringRef block) {
  llvm::SmallVector<llvm::StringRef> groups;
  return llvm::Regex("^(;|//) ([-_[:alnum:]]+\\.pto)").match(block, &groups) ? groups[2].str()
                                                                             : "example.pto";
}

void writeProgramBlocks(const std::filesystem::path &page, const ScratchFolder &folder) {
  const std::string text = contentsOf(page);
  std::optional<std::string> block;
  size_t number = 0;
  size_t opening = 0;
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    ++number;
    if (line.trim() == "```pto") {
      block = "";
      opening = number;
    } else if (block && line.trim() == "```") {
      // A block need not be a test, but it must run cleanly.
      if (!llvm::Regex("^(// )?(\\.expect|;;)|;; error:", llvm::Regex::Newline).match(*block))
        *block += ";; output:\n";
      folder.write(
          formatText("{}:{}/{}", page.filename().string(), opening, fileNameOfBlock(*block)),
          *block);
      block.reset();
    } else if (block) {
      *block += line.str() + "\n";
    }
  }
}

} // namespace

TEST_CASE("every pto block of the manual passes as a golden test") {
  const ScratchFolder folder;
  for (const std::filesystem::path &page : manualPages())
    writeProgramBlocks(page, folder);
  const CommandResult result = runPtovm({"test", folder.path()});
  CHECK_MESSAGE(result.status == 0, result.out, result.err);
}

TEST_CASE("the instruction reference is current") {
  const bool isCurrent =
      runPtovm({"generate", "instructions"}).out == contentsOf(sourcePath("docs/instructions.md"));
  CHECK_MESSAGE(isCurrent, "run: cmake --build build --target ptovm_docs");
}

TEST_CASE("the page on the command line has every command and option") {
  const std::string page = contentsOf(sourcePath("docs/command-line.md"));
  Console console{llvm::nulls(), llvm::nulls()};
  for (const CommandInfo &info : allCommands()) {
    CHECK_MESSAGE(page.find("`ptovm " + info.name.str()) != std::string::npos, info.name.str());
    const std::unique_ptr<Command> command = info.make();
    const OptionList options = optionsOf(*command, console);
    for (const Option &option : options.all())
      if (!option.isPositional())
        CHECK_MESSAGE(llvm::Regex(formatText("`{}[` ]", option.mainName())).match(page),
                      option.names);
  }
}

TEST_CASE("the README's finding and the API's example are the real ones") {
  const CommandResult result = runPtovm(
      {"run", sourcePath("programs/first/add.cpp"), "-D", "SYNC=0", "--allow", "input", "--quiet"});
  const std::string finding = replaceEvery(result.err, sourcePath(""), "");
  CHECK(result.status == 1);
  CHECK_MESSAGE(contentsOf(sourcePath("README.md")).find(finding) != std::string::npos, finding);
  CHECK(mentions(contentsOf(sourcePath("docs/embedding.md")),
                 contentsOf(sourcePath("tests/package/consumer/main.cpp"))));
}

TEST_CASE("every link between pages leads to a file") {
  const llvm::Regex link("\\]\\(([^)#:]+)[)#]");
  for (const std::filesystem::path &page : manualPages()) {
    const std::string text = contentsOf(page);
    llvm::SmallVector<llvm::StringRef> groups;
    for (llvm::StringRef rest = text; link.match(rest, &groups);
         rest = rest.drop_front(static_cast<size_t>(groups[0].end() - rest.begin())))
      CHECK_MESSAGE(std::filesystem::exists(page.parent_path() / groups[1].str()), page.string(),
                    ": ", groups[1].str());
  }
}

} // namespace ptovm::test
