// What users see of the schedules that a run tries by itself. tests/golden/waits has the verdicts.
#include "interp/run/adverse.h"
#include "tests/unit/support/commands.h"
#include "tests/unit/support/paths.h"
#include "tests/unit/support/programs.h"
#include "tests/unit/support/text.h"

#include <doctest/doctest.h>

#include <ostream>
#include <ptovm/ptovm.h>

namespace ptovm::test {
namespace {

llvm::json::Object reportOnWaitTest(const std::string &command, const std::string &name,
                                    std::vector<std::string> options) {
  options.insert(options.begin(), {command, sourcePath("tests/golden/waits/" + name), "--json"});
  return runPtovm(options).json();
}

const llvm::json::Object &firstFindingOf(const llvm::json::Object &report) {
  REQUIRE(!report.getArray("findings")->empty());
  return *report.getArray("findings")->front().getAsObject();
}

/// The source lines at which a finding points, with one blank between them.
std::string linesOfFinding(const llvm::json::Object &finding, const std::string &name) {
  const std::string source = contentsOf(sourcePath("tests/golden/waits/" + name));
  llvm::SmallVector<llvm::StringRef> lines;
  llvm::StringRef(source).split(lines, '\n');
  std::string text;
  for (const llvm::json::Value &site : *finding.getArray("sites"))
    text +=
        lines[static_cast<size_t>(*site.getAsObject()->getInteger("line") - 1)].trim().str() + " ";
  return text;
}

constexpr const char *skippedMessage = R"(
.blocks 2
.global box, i32[32]
.global out, i32[16]
.core vector, block=0
    stgm.bypass box[0], 1
    .rept 10
    dsb.ddr
    .endr
    stgm.bypass box[0], 2
.core vector, block=1
poll:
    ldgm.bypass %v, box[0]
    beq %v, 0, poll
    stgm out[0], %v
    print "got {}", %v
)";

} // namespace

TEST_CASE("a finding of another schedule names the guilty wait, and its token repeats it") {
  struct Case {
    const char *file;
    const char *define;
    const char *guilty;
  };
  for (const auto [file, define, guilty] :
       {Case{"ring-credit.pto", "CREDITS=5", "bge %used, CREDITS, room"},
        Case{"barrier-threshold.pto", "GROWS=0", "blt %n, %all, poll"},
        Case{"late-second-sender.pto", "CASE=0", "twait.ge sig[0], WANTED"},
        Case{"retry-gives-up.pto", "TRIES=10000", "bne %f, 0, read"},
        Case{"wrong-line-is-refreshed.pto", "COUNTS=1", "ldgm %f, flags[0, 0]"},
        Case{"locks.pto", "LOCK=1", "ldgm.bypass %n, count[0]"},
        Case{"equality-is-overshot.pto", "WAIT=0", "twait.eq count[0], %round"},
        Case{"equality-is-overshot.pto", "WAIT=2", "ldgm.bypass %n, count[0]"}}) {
    const std::string name = file;
    INFO(name, " ", std::string(define));
    const llvm::json::Object report = reportOnWaitTest("run", name, {"-D", define});
    const llvm::json::Object &finding = firstFindingOf(report);
    CHECK(llvm::StringRef(linesOfFinding(finding, name)).contains(guilty));
    const std::string token = finding.getString("replay").value_or("").str();
    CHECK(finding.getString("reproduce").value_or("").ends_with("--replay " + token));

    const llvm::json::Object again =
        reportOnWaitTest("run", name, {"-D", define, "--replay", token});
    CHECK(firstFindingOf(again).getString("code") == finding.getString("code"));
    CHECK(linesOfFinding(firstFindingOf(again), name) == linesOfFinding(finding, name));
  }
}

TEST_CASE("values and printed text are the first run's, and an expectation must hold in all") {
  const CommandResult free = runOnSource("run", skippedMessage, {"--show", "out[0]"});
  CHECK(free.status == 0);
  CHECK(free.out == "got 1\nout[0] = 1\n");

  const std::string bound = std::string(skippedMessage) + ".expect out[0] == 1\n";
  const CommandResult run = runOnSource("run", bound, {"--show", "out[0]"});
  CHECK(run.status == 1);
  CHECK(run.out == free.out);
  CHECK(llvm::StringRef(run.err).contains("out[0] is 2, not 1"));
  CHECK(runOnSource("run", bound, {"--replay", "v1-eager"}).status == 0);
  CHECK(runOnSource("run", bound, {"--no-check"}).status == 0);
  CHECK(api::Program::fromText(bound).run().status() == api::Result::Status::Error);
}

TEST_CASE("sampling seeds also holds cores back") {
  const llvm::json::Object report =
      reportOnWaitTest("explore", "late-second-sender.pto", {"--runs", "2", "--show", "out[0]"});
  CHECK(firstFindingOf(report).getString("code") == "core-race");
}

TEST_CASE("fix mends what only another schedule shows") {
  std::string source = contentsOf(sourcePath("tests/golden/waits/wrong-line-is-refreshed.pto"));
  source.erase(source.find(".if LINE != 0"));
  const CommandResult fixed = runOnSource("fix", source);
  CHECK(fixed.status == 0);
  CHECK(llvm::StringRef(fixed.out).contains("+    dcci flags[0, 0]"));
}

TEST_CASE("a program whose one run settles its waits is run once") {
  const auto coresWanted = [](const std::string &source) {
    return tryAdverseSchedules(runText(source), {}).wanted;
  };
  for (const char *path :
       {"programs/kernels/flash_attention.pto", "programs/comm/ring_all_reduce.pto",
        "tests/golden/check/soft-syncall.pto", "tools/bench/handoff.pto"}) {
    INFO(std::string(path));
    CHECK(coresWanted(contentsOf(sourcePath(path))) == 0);
  }
  CHECK(coresWanted(".arch a5\n.blocks 4\n.global n, i32[1]\natomic.add %old, n[0], 1\n") == 0);
  CHECK(coresWanted(skippedMessage) == 2);

  const std::string head = ".blocks 2\n.global s, i32[16] = undef\n";
  const std::string clear =
      ".kernel clear\nbne %block, 0, end\nstgm.bypass s[0], 0\ndsb.ddr\nend:\n";
  const std::string use =
      ".kernel use\nbne %block, 0, wait\ntnotify.set s[0], 1\nwait: twait.eq s[0], 1\n";
  CHECK(coresWanted(head + clear + use) == 0);
  CHECK(coresWanted(head + use) == 1);
}

TEST_CASE("a run that holds back only some of its cores says so") {
  const auto assumed = [](const char *blocks) {
    const llvm::json::Object report = reportOnWaitTest(
        "run", "barrier-threshold.pto", {"--blocks", blocks, "--allow", "device-differs"});
    CHECK(report.getString("status") == "ok");
    const llvm::json::Array &list = *report.getArray("assumed");
    return list.empty() ? "" : list.front().getAsObject()->getString("kind")->str();
  };
  CHECK(assumed("16").empty());
  CHECK(assumed("160") == "cores-alike");
}

TEST_CASE("a run that counts on a watchdog never firing says so") {
  const llvm::json::Object report =
      reportOnWaitTest("run", "giving-up-skips-work.pto", {"-D", "TRIES=100000000"});
  CHECK(report.getString("status") == "ok");
  REQUIRE(report.getArray("assumed")->size() == 1);
  CHECK(report.getArray("assumed")->front().getAsObject()->getString("kind") == "no-time-out");

  const llvm::json::Object brief =
      reportOnWaitTest("run", "giving-up-skips-work.pto", {"-D", "TRIES=20000"});
  CHECK(firstFindingOf(brief).getString("code") == "expect");
}

TEST_CASE("a verdict that would rest on dropped history is a limit") {
  const auto verdict = [](const std::string &source) {
    return verdictOf(runText(source).findings());
  };
  const llvm::json::Object flags =
      reportOnWaitTest("run", "unfenced-flags.pto", {"-D", "FLAGS=200"});
  CHECK(flags.getString("status") == "limit");

  const auto setsAhead = [](int count) {
    return ".param N = " + std::to_string(count) + R"(
.blocks 2
.core vector, block=0
.for %i, 0, N
    set_cross_core mte3, 0, 1
.endfor
.for %i, 0, N
    wait_cross_core 0, 1
.endfor
.core vector, block=1
.for %i, 0, 2 * N
    dsb.ub
.endfor
.for %i, 0, N
    set_cross_core mte3, 0, 1
    wait_cross_core 0, 1
.endfor
.allow flag-misuse
)";
  };
  CHECK(verdict(setsAhead(200)) == Verdict::Ok);
  CHECK(verdict(setsAhead(300)) == Verdict::Limit);

  const auto waitsAhead = [](int count) {
    return ".param N = " + std::to_string(count) + R"(
.arch a5
.for %i, 0, N
    set_cross_core mte3, 0, 1
    wait_cross_core 0, 1, pipe=v
.endfor
    set_cross_core mte3, 0, 1
    wait_cross_core 0, 1, pipe=mte2
.allow flag-misuse
)";
  };
  CHECK(verdict(waitsAhead(10)) == Verdict::Ok);
  CHECK(verdict(waitsAhead(20)) == Verdict::Limit);
}

} // namespace ptovm::test
