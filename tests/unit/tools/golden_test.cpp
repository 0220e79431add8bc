#include "tests/unit/support/commands.h"
#include "tests/unit/support/scratch_folder.h"
#include "tests/unit/support/text.h"
#include "tools/support/line_diff.h"

#include <doctest/doctest.h>

#include <ostream>

namespace ptovm::test {
namespace {

constexpr const char *passingGolden = ".global x, i32[1] = 1\n.expect x == 1\n";
constexpr const char *failingGolden = ".global x, i32[1] = 1\n.expect x == 2\n";

CommandResult testOneFile(const std::string &text) {
  const ScratchFolder folder;
  return runPtovm({"test", folder.write("t.pto", text)});
}

bool goldenPasses(const std::string &text) {
  return testOneFile(text).out == "1 passed, 0 failed\n";
}

std::string afterUpdate(const std::string &text) {
  const ScratchFolder folder;
  runPtovm({"test", "--update", folder.write("t.pto", text)});
  return folder.read("t.pto");
}

} // namespace

TEST_CASE("a golden test needs a check, and every run must meet it") {
  CHECK(goldenPasses(passingGolden));
  CHECK_FALSE(goldenPasses(failingGolden));
  CHECK(mentions(testOneFile("halt ; .expect nothing\n").out, "it checks nothing"));
  CHECK(goldenPasses("assert 0\n.expect finding assert\n"));
  CHECK_FALSE(goldenPasses("halt\n.expect finding assert\n"));
  CHECK_FALSE(goldenPasses(passingGolden + std::string("assert 0\n")));

  const std::string sized = ".param N = 0\n.global x, i32[1] = N\n.expect x == 1\n";
  CHECK(goldenPasses(sized + ";; run: -D N=1\n;; run: -D 'N=3 - 2'\n"));
  CHECK(goldenPasses(sized + "// ;; run: -D N=1\n"));
  CHECK_FALSE(goldenPasses(sized + ";; run: -D N=1\n;; run:\n"));
  CHECK_FALSE(goldenPasses(sized + "; prose about ;; run: -D N=1\n"));
}

TEST_CASE("';; error:' demands that error on that line, and no other") {
  CHECK(goldenPasses("halt\nfrob ;; error: frob\n"));
  CHECK(goldenPasses(".macro m\nfrob\n.endm\nm ;; error: frob\n"));
  CHECK(goldenPasses(".macro m\nfrob ;; error: frob\n.endm\nm\n"));
  CHECK_FALSE(goldenPasses("halt ;; error: frob\nfrob\n"));
  CHECK_FALSE(goldenPasses("frob ;; error: something else\n"));
  CHECK_FALSE(goldenPasses("frob ;; error: frob\nfrob\n"));
  CHECK_FALSE(goldenPasses("halt ;; error: frob\n"));
  CHECK(goldenPasses("print \"a ;; error: b\"\n" + std::string(passingGolden)));
}

TEST_CASE("';; output:' holds the output of all runs, and a difference is a diff") {
  const std::string program = ".param N = 1\nprint \"n = {}\", N\n";
  CHECK(goldenPasses(program + ";; run:\n;; run: -D N=2\n;; output:\n;; n = 1\n;; n = 2\n"));
  CHECK(goldenPasses("halt\n;; output:"));
  CHECK(mentions(testOneFile(program + ";; output:\n;; n = 2\n").out, "-n = 2\n+n = 1\n"));
  CHECK(mentions(testOneFile(";; output:\n;; n = 1\n" + program).out, "must close the file"));
}

TEST_CASE("--update rewrites the output block and nothing else") {
  CHECK(afterUpdate("print \"a\"  \n;; output:\n;; b\n;; c\n\n") ==
        "print \"a\"  \n;; output:\n;; a\n\n");
  CHECK(afterUpdate("\xEF\xBB\xBFprint \"a\"\r\n;; output:") ==
        "\xEF\xBB\xBFprint \"a\"\r\n;; output:\r\n;; a\r\n");
  CHECK(afterUpdate("print \"a\"\n// ;; output:\n") == "print \"a\"\n// ;; output:\n// ;; a\n");

  CHECK(afterUpdate(asUtf16("\uFEFFprint \"a\"\n;; output:\n")) ==
        asUtf16("\uFEFFprint \"a\"\n;; output:\n;; a\n"));

  for (const std::string &kept :
       {failingGolden + std::string(";; output:\n"), std::string("print \"a\"\n")})
    CHECK(afterUpdate(kept) == kept);
}

TEST_CASE("a test's paths start at its own folder, and its output does not name that folder") {
  const ScratchFolder folder;
  folder.write("deep/x.bin", "A");
  folder.write("deep/part.inc", "assert 0\n");
  const std::string path =
      folder.write("deep/t.pto", ".global x, u8[1]\n.include \"part.inc\"\n"
                                 ".expect finding assert\n"
                                 ";; run: --in x=x.bin --show x\n;; output:\n");
  CHECK(runPtovm({"test", "--update", path}).status == 0);
  const std::string updated = folder.read("deep/t.pto");
  CHECK(mentions(updated, ";; x = 65\n"));
  CHECK(mentions(updated, " part.inc:1"));
  CHECK(updated.find("deep") == std::string::npos);
}

TEST_CASE("a suite is counted, filtered and sharded") {
  const ScratchFolder folder;
  CHECK(runPtovm({"test", folder.path()}).status == 2);
  CHECK(runPtovm({"test", folder.path("absent")}).status == 2);
  for (const char *name : {"a.pto", "b.pto", "sub/c.pto"})
    folder.write(name, passingGolden);
  folder.write("sub/faulty.pto", failingGolden);
  const auto run = [&](std::vector<std::string> words) {
    words.insert(words.begin(), {"test", folder.path()});
    return runPtovm(words);
  };

  const CommandResult all = run({folder.path("a.pto"), "-j", "3"});
  CHECK(all.status == 1);
  CHECK(llvm::StringRef(all.out).ends_with("\n3 passed, 1 failed\n"));
  CHECK(run({"-j1"}).out == all.out);
  CHECK(run({"--filter", "sub/c"}).out == "1 passed, 0 failed\n");
  CHECK(run({"--filter", "/[ab].pto$"}).out == "2 passed, 0 failed\n");
  CHECK(run({"--filter", "nothing"}).status == 2);
  CHECK(run({"--shard", "1/2"}).out == "2 passed, 0 failed\n");
  CHECK(mentions(run({"--shard", "2/2"}).out, "1 passed, 1 failed"));
  CHECK(run({"--shard", "0/2"}).status == 2);
  CHECK(*run({"--json"}).json().getInteger("failed") == 1);
}

TEST_CASE("JUnit XML keeps users' text as text") {
  const ScratchFolder folder;
  folder.write("a&b.pto", "print \"<b>\x01\"\n;; output:\n");
  folder.write("fine.pto", passingGolden);
  runPtovm({"test", folder.path(), "--junit", folder.path("report.xml")});
  const std::string xml = folder.read("report.xml");
  CHECK(mentions(xml, R"(tests="2" failures="1")"));
  CHECK(mentions(xml, R"(name="a&amp;b.pto")"));
  CHECK(mentions(xml, "&lt;b&gt;?"));
}

TEST_CASE("a diff has the hunks that diff -u gives") {
  CHECK(diffLines("a\nb\n", "a\nb\n").empty());
  CHECK(diffLines("", "a\n") == "@@ -0,0 +1,1 @@\n+a\n");
  CHECK(diffLines("1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n", "0\n1\n2\n3\n4\n5\n6\n7\n8\nx\n10\n") ==
        "@@ -1,3 +1,4 @@\n+0\n 1\n 2\n 3\n@@ -6,5 +7,5 @@\n 6\n 7\n 8\n-9\n+x\n 10\n");
}

} // namespace ptovm::test
