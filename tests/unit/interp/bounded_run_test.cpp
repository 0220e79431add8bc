// What keeps a runaway program from taking all of the host's memory.
#include "interp/check/clock/backlog.h"
#include "interp/check/report/findings.h"
#include "tests/unit/support/programs.h"

#include <doctest/doctest.h>

namespace ptovm::test {
namespace {

/// The message of the limit that stops the run, or an empty string if it ends cleanly.
std::string limitMetBy(llvm::StringRef source, int64_t bytes) {
  const Diagnostics findings = runText(source, {.maxMemoryBytes = bytes}).findings();
  if (findings.empty())
    return {};
  REQUIRE(verdictOf(findings) == Verdict::Limit);
  CHECK(findings.back().help == "raise the limit with --limit memory=BYTES");
  return findings.back().message;
}

struct Highest {
  int value = 0;
  void join(const Highest &other) { value = std::max(value, other.value); }
};

} // namespace

TEST_CASE("the limit on memory counts each part of the machine") {
  // Each program needs a little over 1 MiB, in one way.
  const std::pair<llvm::StringRef, llvm::StringRef> cases[] = {
      {"GM", ".global x, u8[16, 65536]\n.for %i, 0, 16\n stgm.bypass x[%i, 0], 1\n.endfor"},
      {"scratchpads", ".blocks 16\n.tile %t, vec, f32[128, 128]\n texpands %t, 1"},
      {"tile slots", ".blocks 16\n.tile %t, vec, f32[1, 8], count=3000\n nop"},
      {"call stacks", ".blocks 8\n.func f\n add %n, %n, 1\n bge %n, 40000, meet\n call f\n"
                      "meet: syncall\n halt\n.endfunc\n call f"}};
  for (const auto &[part, source] : cases) {
    CAPTURE(source.str());
    CHECK(llvm::StringRef(limitMetBy(source, 1 << 20)).contains(part));
    CHECK(limitMetBy(source, 2 << 20) == "");
  }
}

TEST_CASE("the limit on memory counts the checker's records") {
  // The tensor is only read, so the machine holds none of it.
  const llvm::StringRef source =
      ".global x, f32[20000, 8]\n.tile %t, vec, f32[1, 8]\n"
      ".for %i, 0, 20000\n tload %t, x[%i, 0]\n pipe_barrier all\n.endfor";
  CHECK(llvm::StringRef(limitMetBy(source, 1 << 20)).contains("the checker's records"));
  CHECK(limitMetBy(source, 16 << 20) == "");
  CHECK(runText(source, {.check = false, .maxMemoryBytes = 1 << 20}).findings().empty());
}

TEST_CASE("a call gives its room back, also when the core halts inside it") {
  CHECK(limitMetBy(".func f\n ret\n.endfunc\n.for %i, 0, 100000\n call f\n.endfor", 1000) == "");
  CHECK(limitMetBy(".func f\n halt\n.endfunc\n.kernel k\n call f\n.rept 1000\n.launch k\n.endr",
                   1000) == "");
}

TEST_CASE("a run that a limit stops is not blamed for a finding that it has not reached") {
  CHECK(limitMetBy(".expect finding assert\n assert 0", 1) != "");
  CHECK(limitMetBy(".global x, u8[65536]\n.expect finding assert\n"
                   " stgm.bypass x[0], 1\n dsb\n assert 0",
                   1000) != "");
}

TEST_CASE("tiles have a bounded number of slots") {
  const auto tiles = [](int count) {
    return formatText(
        ".scratch unbounded\n.macro m\n.tile %t\\@, vec, f32[1, 8], count=65536, at=0\n"
        ".endm\n.rept {}\n m\n.endr",
        count);
  };
  CHECK(refusalOf(tiles(64)) == "");
  CHECK(llvm::StringRef(refusalOf(tiles(65))).contains("at most 4194304 slots in all"));
}

TEST_CASE("a backlog stays small, and gives back no less than each set held") {
  constexpr int sets = 10000;
  Backlog<int, Highest> backlog;
  for (int index = 0; index < sets; ++index)
    backlog.push(index % 2, {index % 1000});
  CHECK(backlog.size() == sets);
  CHECK(backlog.entries().size() == 256);
  for (int index = 0; index < sets; ++index)
    CHECK(backlog.take(index % 2).value == (index < 254 ? index : 998 + index % 2));
  CHECK(backlog.entries().empty());
}

TEST_CASE("signals beyond the backlog still carry their order") {
  const auto errorsAfter = [](int waits) {
    return errorCodesOf(runText(formatText(R"(
.global x, i32[1]
.core cube
.for %i, 0, 1000
    stgm.bypass x[0], %i
    dsb.ddr
    set_cross_core fix, 2, 1
.endfor
.core vector, sub=0
.for %i, 0, 10000
    dsb.ddr
.endfor
.for %i, 0, {}
    wait_cross_core 2, 1
.endfor
    ldgm.bypass %v, x[0])",
                                           waits))
                            .findings());
  };
  CHECK(errorsAfter(100) == "core-race flag-misuse");
  CHECK(errorsAfter(1000) == "flag-misuse");
}

TEST_CASE("a code gets a bounded number of findings, and the last says so") {
  // Each of 60 lines races with each: 1,830 pairs.
  std::string source = ".blocks 2\n.global x, i32[16]\n";
  for (int line = 0; line < 60; ++line)
    source += " stgm.bypass x[0], 1\n";
  const Diagnostics findings = runText(source + " stgm.bypass x[8], 1").findings();
  CHECK(std::ranges::count(findings, Code::CoreRace, &Diagnostic::code) == maxFindingsOfCode);
  CHECK(llvm::count_if(findings, [](const Diagnostic &finding) {
          return finding.code == Code::CoreRace &&
                 finding.message.ends_with("later ones are left out");
        }) == 1);
  CHECK(std::ranges::count(findings, Code::DroppedWrite, &Diagnostic::code) == 1);
}

} // namespace ptovm::test
