#include "isa/module/codec.h"
#include "tests/unit/support/paths.h"
#include "tests/unit/support/programs.h"
#include "tests/unit/timing/traced_run.h"
#include "tools/golden/golden_suite.h"

#include <doctest/doctest.h>
#include <llvm/Support/Path.h>

#include <ostream>
#include <set>

namespace ptovm::test {
namespace {

/// Holds the steps to what `TimedStep` promises.
struct LaneAudit final : StepListener {
  std::map<TimedLane, Cycles> ends;
  size_t faults = 0;

  void onStep(const Machine & /*machine*/, const TimedStep &step) override {
    Cycles &end = ends[step.lane];
    faults +=
        end <= step.ready && step.ready <= step.start && (step.start < step.end || !step.isFinished)
            ? 0U
            : 1U;
    end = step.end;
  }
};

} // namespace

TEST_CASE("every short golden program can be timed, and takes as long with its values as without") {
  size_t compared = 0;
  size_t withoutValues = 0;
  std::set<std::string> seen;
  const RunOptions options{.maxSteps = 200'000};
  for (const std::string &path : findGoldenTests(
           {sourcePath("tests/golden"), sourcePath("programs/tutorial"), sourcePath("programs/pto"),
            sourcePath("programs/comm/ring_all_reduce.pto")})) {
    INFO(path);
    for (Module &module :
         modulesOfGoldenTest(contentsOf(path), llvm::sys::path::parent_path(path).str())) {
      if (!seen.insert(encode(module)).second)
        continue;
      const auto program = std::make_shared<const Program>(std::move(module));
      const Simulation plain = runProgram(program, {.maxSteps = 5000});
      if (!plain.hasEnded())
        continue;
      const Estimate estimate = estimateRun(program, options);
      if (plain.findings().empty())
        CHECK(estimate.isComplete());
      Cycles critical = 0;
      for (const PipeShare &pipe : estimate.pipes) {
        critical += pipe.critical;
        CHECK(pipe.ratio() <= 1);
      }
      CHECK(critical == estimate.cycles);

      const TimedProgram timed{program, options};
      TimedRun full(timed, TimedRun::Values::Computed,
                    [](const TimedRun::PathStep &) { return CriticalPath::Key(); });
      LaneAudit audit;
      if (full.run(audit) == TimedRun::End::Finished)
        CHECK(full.now() == estimate.cycles);
      CHECK(audit.faults == 0);
      ++compared;
      withoutValues += estimate.needsValues ? 0U : 1U;
    }
  }
  CHECK(compared >= 800);
  CHECK(withoutValues >= 400);
}

TEST_CASE("a critical path sums each key, however its links are shared and folded") {
  CriticalPath trunk;
  std::vector<std::pair<CriticalPath, Cycles>> branches;
  for (int64_t step = 1; step <= 5000; ++step) {
    trunk.extend({0, step % 2}, 1);
    if (step % 700 == 0)
      branches.emplace_back(trunk, step).first.extend({1, 0}, 7);
  }
  CHECK(trunk.sums() == CriticalPath::Sums{{{0, 0}, 2500}, {{0, 1}, 2500}});
  for (const auto &[branch, steps] : branches)
    CHECK(branch.sums() ==
          CriticalPath::Sums{{{0, 0}, steps / 2}, {{0, 1}, steps / 2}, {{1, 0}, 7}});
}

TEST_CASE("L2 keeps a sweep that fits, loses one that does not, and is left alone by a bypass") {
  constexpr int64_t lines = 4096;
  const auto missesOfSecondSweep = [](int64_t swept, L2Cache::Use use) {
    L2Cache cache(lines * L2Cache::lineBytes);
    cache.touch({}, {0, swept * L2Cache::lineBytes}, use, 0);
    return cache.touch({}, {0, swept * L2Cache::lineBytes}, L2Cache::Use::Read, 0).missed;
  };
  CHECK(missesOfSecondSweep(lines, L2Cache::Use::Read) == 0);
  CHECK(missesOfSecondSweep(lines, L2Cache::Use::Write) == 0);
  CHECK(missesOfSecondSweep(lines * 9 / 8, L2Cache::Use::Read) == lines * 9 / 8);
  CHECK(missesOfSecondSweep(lines, L2Cache::Use::Bypass) == lines);
}

} // namespace ptovm::test
