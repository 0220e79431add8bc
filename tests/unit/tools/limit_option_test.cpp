#include "tests/unit/support/commands.h"
#include "tests/unit/support/scratch_folder.h"
#include "tests/unit/support/text.h"

#include <doctest/doctest.h>

#include <ostream>

namespace ptovm::test {

TEST_CASE("printed text is bounded where it is kept in memory") {
  const std::string endless = "again: print \"four\"\njmp again\n";
  const CommandResult kept = runPtovm({"run", "-", "--json", "--limit", "output=12"}, endless);
  CHECK(kept.status == 3);
  CHECK(kept.json().getString("output") == "four\nfour\n");
  CHECK(mentions(kept.out, "--limit output=BYTES"));

  CHECK(runPtovm({"run", "-", "--json", "--limit", "output=5"}, "print \"four\"").status == 0);
  CHECK(runPtovm({"run", "-", "--limit", "output=1"}, "print \"four\"").out == "four\n");

  const ScratchFolder folder;
  const std::string test = folder.write("a.pto", ";; run: --limit output=12\n" + endless);
  CHECK(mentions(runPtovm({"test", test}).out, "--limit output=BYTES"));
}

TEST_CASE("the limit on work stops a loop of large tiles sooner than one of small tiles") {
  const auto run = [](const char *rows, std::vector<std::string> options) {
    llvm::append_range(options, std::vector<std::string>{"-D", rows});
    return runOnSource("run",
                       ".param ROWS = 1\n.sync auto\n.tile %t, vec, f32[ROWS, 128]\n"
                       ".for %i, 0, 500\n texpands %t, 1\n.endfor",
                       options);
  };
  CHECK(run("ROWS=1", {"--limit", "work=2000000"}).status == 0);
  const CommandResult stopped = run("ROWS=256", {"--limit", "work=2000000"});
  CHECK(stopped.status == 3);
  CHECK(mentions(stopped.err, "--limit work=N"));
  CHECK(run("ROWS=256", {}).status == 0);
}

TEST_CASE("the limit on work counts the lanes that an instruction uses, and not its tile") {
  const auto statusFor = [](const std::string &lanes) {
    return runOnSource("run",
                       ".sync auto\n.tile %t, vec, f32[1, 8], at=0\n.for %i, 0, 500\n"
                       " vmap.copy %t, 1.0, " +
                           lanes + "\n.endfor",
                       {"--limit", "work=2000000"})
        .status;
  };
  CHECK(statusFor("count=8") == 0);
  CHECK(statusFor("repeats=255") == 3);
}

TEST_CASE("the limit on memory counts the REPL's history") {
  const std::string script = repeatedText("mov %a, 1\n", 300);
  const CommandResult full = runPtovm({"repl", "--limit", "memory=100000"}, script);
  CHECK(mentions(full.out + full.err, "the commands in the history"));
  const CommandResult roomy = runPtovm({"repl", "--limit", "memory=1000000"}, script);
  CHECK_FALSE(mentions(roomy.out + roomy.err, "limit"));
}

TEST_CASE("a transcript of the REPL is bounded where it is kept in memory") {
  const ScratchFolder folder;
  const std::string endless = "again: print \"four\"\njmp again\n";
  const std::string program = folder.write("a.pto", endless);
  for (const char *script : {"continue\nhelp\n", "next 1000000000000\nhelp\n"}) {
    const CommandResult kept =
        runPtovm({"repl", program, "--json", "--limit", "output=12"}, script);
    CHECK(kept.status == 3);
    CHECK(kept.json().getString("output") == "four\nfour\n");
    CHECK(mentions(kept.out, "--limit output=BYTES"));
  }
  CHECK(runPtovm({"repl", program, "--limit", "output=1"}, "help\n").status == 0);

  const std::string test =
      folder.write("b.pto", ";; repl-options: --limit output=12\n;; repl: continue\n" + endless);
  CHECK(mentions(runPtovm({"test", test}).out, "--limit output=BYTES"));
}

TEST_CASE("the REPL says at once that a machine does not fit") {
  const ScratchFolder folder;
  const std::string program = folder.write("a.pto", "nop\n");
  const CommandResult result = runPtovm({"repl", program, "--limit", "memory=1"}, "");
  CHECK(mentions(result.out + result.err, "--limit memory="));
}

TEST_CASE("an unknown limit gets the list of them all") {
  const CommandResult result = runPtovm({"run", "-", "--limit", "patience=1"}, "nop");
  for (const char *name : {"source-bytes", "cores", "memory", "output"})
    CHECK(mentions(result.err, name));
}

} // namespace ptovm::test
