// Runs the `console` blocks of the tutorial and its sister pages, and compares what they show.
#include "isa/support/text.h"
#include "tests/unit/support/commands.h"
#include "tests/unit/support/paths.h"
#include "tests/unit/support/text.h"
#include "tools/cli/command.h"
#include "tools/repl/commands.h"

#include <doctest/doctest.h>
#include <llvm/ADT/StringExtras.h>

namespace ptovm::test {
namespace {

/// One `$ ptovm` line, and the lines typed at its prompt.
struct ShownRun {
  std::vector<std::string> arguments;
  std::string input;
  std::string output;
};

std::vector<ShownRun> findShownRuns(const std::string &page) {
  const std::string text = contentsOf(sourcePath(page));
  std::vector<ShownRun> runs;
  bool inside = false;
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    if (line.starts_with("```")) {
      inside = line == "```console";
    } else if (inside && line.consume_front("$ ptovm ")) {
      runs.emplace_back();
      for (llvm::StringRef word : llvm::split(line, ' '))
        runs.back().arguments.push_back(word.str());
    } else if (inside) {
      REQUIRE(!runs.empty());
      std::string &part = line.consume_front("(ptovm) ") ? runs.back().input : runs.back().output;
      part += line.str() + "\n";
    }
  }
  REQUIRE(!runs.empty());
  return runs;
}

std::string replayShownRun(const ShownRun &run) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  const std::string root = sourcePath(".");
  Console console{stream, stream, run.input, root};
  const bool fails =
      run.arguments.front() == "run" && run.output.find(": error: ") != std::string::npos;
  CHECK(runCommandLine(run.arguments, console) == (fails ? Verdict::Error : Verdict::Ok));
  return replaceEvery(text, root + "/", "");
}

} // namespace

TEST_CASE("the tutorial and the other pages that run commands show real output") {
  for (const char *page : {"docs/tutorial.md", "docs/cpp.md", "docs/repl.md", "docs/profiling.md",
                           "docs/timelines.md", "docs/wrong-numbers.md"})
    for (const ShownRun &run : findShownRuns(page)) {
      INFO(page);
      CHECK(replayShownRun(run) == run.output);
    }
}

TEST_CASE("the tutorial's commands work on the shared bypass_after_store example") {
  const std::optional<std::string> example = sharedPath("examples/bypass_after_store.pto");
  if (!example)
    return;
  ShownRun run = findShownRuns("docs/tutorial.md").front();
  run.arguments[1] = *example;
  const std::string output = replayShownRun(run);
  size_t position = 0;
  for (const char *expected :
       {"line x[0:16] now dirty", "line-clobber", "write of 2 to x[0] landed", "\nx[0] = 2\n",
        "line x[0:16] evicted", "\nx[0] = 1\n", "`stgm x[0], 1` (line 6)", "it overwrote 2",
        "no findings", "with no findings\nx[0] = 2\n"}) {
    position = output.find(expected, position);
    REQUIRE_MESSAGE(position != std::string::npos, std::string(expected), " is missing from ",
                    output);
  }
}

TEST_CASE("the page on the REPL lists every command") {
  const std::string page = contentsOf(sourcePath("docs/repl.md"));
  for (const ReplCommand &command : allReplCommands())
    CHECK(mentions(page, "\n| `" + command.name().str()));
}

TEST_CASE("docs/timeline.svg is not stale") {
  const CommandResult result =
      runPtovm({"run", sourcePath("programs/tutorial/buffering.pto"), "--timeline", "-"});
  const bool isFresh = result.out == contentsOf(sourcePath("docs/timeline.svg"));
  CHECK_MESSAGE(isFresh,
                "run: ptovm run programs/tutorial/buffering.pto --timeline docs/timeline.svg");
}

} // namespace ptovm::test
