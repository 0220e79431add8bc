// The number of host threads shows in no value and no finding.
#include "tests/unit/support/paths.h"
#include "tests/unit/support/programs.h"
#include "tools/golden/golden_suite.h"

#include <doctest/doctest.h>
#include <llvm/Support/Path.h>

#include <ostream>

namespace ptovm::test {
namespace {

struct RunEnd {
  Digest state;
  std::string findings;
};

RunEnd endOf(const std::shared_ptr<const Program> &program, RunOptions options,
             HostThreads threads) {
  options.threads = threads;
  const Simulation run = runProgram(program, options);
  Hasher hasher;
  run.machine().hash(hasher);
  return {hasher.finish(), renderFindings(run)};
}

/// With a least effort of 0, all that can be handed over is.
void checkAgainstOneThread(const std::shared_ptr<const Program> &program, const RunOptions &options,
                           HostThreads threads = {3, 0}) {
  const RunEnd alone = endOf(program, options, {});
  const RunEnd together = endOf(program, options, threads);
  CHECK(together.state == alone.state);
  CHECK(together.findings == alone.findings);
}

} // namespace

TEST_CASE("threads: every golden program ends as it does on one thread") {
  uint64_t count = 0;
  for (const std::string &path :
       findGoldenTests({sourcePath("tests/golden/isa"), sourcePath("tests/golden/device"),
                        sourcePath("tests/golden/check"), sourcePath("programs")})) {
    INFO(path);
    for (Module &module :
         modulesOfGoldenTest(contentsOf(path), llvm::sys::path::parent_path(path).str())) {
      ++count;
      checkAgainstOneThread(std::make_shared<const Program>(std::move(module)),
                            {.schedule = count % 2 == 0 ? ScheduleSpec{} : lazyOrSeeded(count % 3),
                             .check = count % 5 != 0,
                             .maxSteps = 20'000,
                             .maxMemoryBytes = 1 << 26});
    }
  }
  CHECK(count > 500);
}

TEST_CASE("threads: blocks that race on GM give the values of their schedule") {
  const auto program = compileText(R"(
    .blocks 12
    .global x, f32[64, 2048] = random(1, -1, 1)
    .global sum, f32[8, 512]
    .global seen, f32[12, 16]
    .tile %t, vec, f32[8, 512]
    .for %round, 0, 60
      add %row, %round, %block
      rem %row, %row, 56
      mul %col, %block, 104
      tload %t, x[%row, %col]
      tmuls %t, %t, 0.75
      tstore.add sum, %t
      rem %row, %round, 50
      tstore x[%row, %col], %t
      ldgm %v, sum[3, 7]
      stgm x[%row, 0], %v
      dcci.entire
      tgetval %w, %t[2, 5]
      stgm seen[%block, 0], %w
    .endfor)");
  for (const ScheduleSpec &schedule : {ScheduleSpec{}, lazyOrSeeded(0), lazyOrSeeded(1)}) {
    checkAgainstOneThread(program, {.schedule = schedule});
    checkAgainstOneThread(program, {.schedule = schedule, .check = false}, {4});
  }
}

TEST_CASE("threads: a limit on memory stops the run at the same instruction") {
  const auto program = compileText(R"(
    .blocks 4
    .global y, f32[4, 256, 4096]
    .tile %t, vec, f32[1, 4096]
    texpands %t, 1
    pipe_barrier all
    .for %row, 0, 256
      tstore y[%block, %row, 0], %t
    .endfor)");
  const RunOptions options{.maxMemoryBytes = 5 << 20};
  CHECK(verdictOf(runProgram(program, options).findings()) == Verdict::Limit);
  checkAgainstOneThread(program, options);
}

} // namespace ptovm::test
