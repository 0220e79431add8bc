// The verdicts that a golden test states apart from its output block.
#include "tests/unit/support/commands.h"
#include "tests/unit/support/scratch_folder.h"
#include "tests/unit/support/text.h"

#include <doctest/doctest.h>

namespace ptovm::test {
namespace {

/// It ends with 1 or with 2.
std::string racingStoresWith(const std::string &markers) {
  return ".global x, i32[1]\nstgm.bypass x[0], 1\nstgm.bypass x[0], 2\n" + markers;
}

std::string reportOnVerdicts(const std::string &text) {
  const ScratchFolder folder;
  return runPtovm({"test", folder.write("t.pto", text)}).out;
}

constexpr const char *verdictsHold = "1 passed, 0 failed\n";

} // namespace

TEST_CASE("';; expect-outcomes:' lists every outcome of its search, and no other") {
  const auto judge = [](const std::string &outcomes) {
    return reportOnVerdicts(
        racingStoresWith(";; explore: --no-check\n;; expect-outcomes: " + outcomes + "\n"));
  };
  CHECK(judge("x = 2 | x = 1") == verdictsHold);
  CHECK(judge("halted x=1\n;; Expect-Outcomes\uFF1A x\u3000= 2") == verdictsHold);
  CHECK(mentions(judge("x = 2"), "line 5: a run ends in 'halted  x = 1'"));
  CHECK(mentions(judge("x = 0 | x = 1 | x = 2"), "line 5: no run ends in 'x = 0'"));
  CHECK(mentions(judge("deadlock x = 1 | x = 2"), "no run ends in 'deadlock x = 1'"));
}

TEST_CASE("the outcomes of a search that was cut short satisfy no verdict") {
  const std::string report = reportOnVerdicts(racingStoresWith(
      ";; explore: --no-check --max-states 3 --allow limit\n;; expect-outcomes: x = 2\n"));
  CHECK(mentions(report, "exited with status 3"));
  CHECK(mentions(report, "0 passed, 1 failed"));
}

TEST_CASE("';; expect-line:' demands whole lines of its own command, in order") {
  const auto judge = [](const std::string &markers) {
    return reportOnVerdicts(".param N = 1\nprint \"n = {}\", N\nprint \"b\"\nprint \"c\"\n" +
                            markers);
  };
  CHECK(judge(";; run:\n;; expect-line: n  = 1\n;; expect-line: c\n"
              ";; repl: continue\n;; run: -D N=2\n;; expect-line: n = 2\n"
              ";; repl: print N + 4\n;; expect-line: N + 4 = 5\n") == verdictsHold);
  CHECK(mentions(judge(";; run:\n;; expect-line: n = 2\n;; run: -D N=2\n"),
                 "line 6: the command does not print 'n = 2'"));
  CHECK(mentions(judge(";; run: -D N=12\n;; expect-line: n = 1\n"), "does not print 'n = 1'"));
  CHECK(mentions(judge(";; run:\n;; expect-line: c\n;; expect-line: b\n"), "'b' after the lines"));
}

TEST_CASE("a verdict that is misplaced or misspelt fails the test, and prose does not") {
  const auto judge = [](const std::string &markers) {
    return reportOnVerdicts(".global x, i32[1]\n.expect x == 0\n" + markers);
  };
  CHECK(mentions(judge(";; expect-line: a\n;; run:\n"), "must follow its command"));
  CHECK(mentions(judge(";; run:\n;; expect-outcomes: x = 0\n"), "must follow its ';; explore:'"));
  CHECK(mentions(judge(";; expect-outcome: x = 0\n"), "did you mean ';; expect-outcomes:'"));
  CHECK(mentions(judge(";; expect_line: a\n"), "did you mean ';; expect-line:'"));
  CHECK(judge(";; expect: 0\n;; expected: 0\n;; expect line: 3\n;; expected outcomes: one\n"
              ";; outcomes: one\n;; expect-fail: no\n") == verdictsHold);
}

TEST_CASE("--update leaves a test with a contradicted verdict as it is, and failing") {
  for (const std::string &text :
       {racingStoresWith(";; explore: --no-check\n;; expect-outcomes: x = 2\n;; output:\n"),
        std::string("func.func @f() {\n  %c = arith.constant 3 : i32\n"
                    "  pto.print ins(\"%d\", %c : i32)\n  return\n}\n"
                    "// ;; run:\n// ;; expect-line: 4\n// ;; output:\n// ;; 4\n")}) {
    const ScratchFolder folder;
    CHECK(runPtovm({"test", "--update", folder.write("t.pto", text)}).status == 1);
    CHECK(folder.read("t.pto") == text);
  }
}

} // namespace ptovm::test
