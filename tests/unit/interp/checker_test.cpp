#include "isa/support/format.h"
#include "tests/unit/support/paths.h"
#include "tests/unit/support/programs.h"
#include "tools/golden/golden_suite.h"

#include <doctest/doctest.h>

namespace ptovm {
namespace {

/// In the faulty forms of these, the schedule decides which accesses happen at all.
bool takesSeveralPaths(llvm::StringRef path) {
  return path.ends_with("poll_hits_last_launch.pto") ||
         path.ends_with("poll-never-refreshes.pto") || path.ends_with("unit-flags-cleared.pto");
}

Digest checkerDigestOf(const Simulation &run) {
  Hasher hasher;
  run.checker()->hash(hasher);
  return hasher.finish();
}

/// The checker's digest after a loop, in a launch that stays open so that nothing is settled.
Digest digestAfterLoop(int rounds, llvm::StringRef body, llvm::StringRef after = "") {
  RunOptions options;
  options.staysOpen = true;
  Simulation run(test::compileText(formatText(".global x, i32[16]\n.tile %t, vec, i32[1,8]\n"
                                              ".for %i, 0, {}\n{}\n.endfor\n{}\n",
                                              rounds, body, after)),
                 options);
  while (run.isRunning() && run.machine().core(CoreId{}).status == Core::Status::Running)
    run.step();
  return checkerDigestOf(run);
}

} // namespace

TEST_CASE("the checker's verdict is the same under every schedule") {
  const std::vector<std::string> paths =
      findGoldenTests({test::sourcePath("tests/golden/check"), test::sourcePath("tests/litmus"),
                       test::sourcePath("programs/hazards")});
  REQUIRE(paths.size() > 60);
  for (const std::string &path : paths) {
    size_t variant = 0;
    for (Module &module : test::modulesOfGoldenTest(test::contentsOf(path))) {
      const auto program = std::make_shared<const Program>(std::move(module));
      const std::string verdict =
          test::errorCodesOf(test::runProgram(program).checker()->findings());
      ++variant;
      if (!verdict.empty() && takesSeveralPaths(path))
        continue;
      for (uint64_t seed = 0; seed <= 4; ++seed) {
        const Simulation run = test::runProgram(program, {test::lazyOrSeeded(seed)});
        INFO(path, ", variant ", variant, ", seed ", seed);
        CHECK(test::errorCodesOf(run.checker()->findings()) == verdict);
      }
    }
  }
}

TEST_CASE("the checker's digest depends on the order of events and not on their number") {
  for (const char *body : {"dcci x[0]\nldgm %v, x[0]", "stgm.bypass x[0], 1\ndsb.ddr",
                           "tload %t, x[0]\nset_flag mte2, v, 0\nwait_flag mte2, v, 0\n"
                           "tadd %t, %t, %t\nset_flag v, mte2, 0\nwait_flag v, mte2, 0"}) {
    INFO(body);
    CHECK(digestAfterLoop(3, body) == digestAfterLoop(50, body));
  }
  CHECK(digestAfterLoop(1, "stgm.bypass x[0], 1", "dsb.ddr") !=
        digestAfterLoop(1, "stgm.bypass x[0], 1", "dsb.ub"));
  CHECK(digestAfterLoop(1, "tload %t, x[0]", "pipe_barrier mte2") !=
        digestAfterLoop(1, "tload %t, x[0]", "pipe_barrier v"));
}

TEST_CASE("a copy of the checker goes on apart from the original") {
  Simulation run(test::compileText(".global x, i32[16]\nstgm x[0], 1\nstgm.bypass x[0], 2\n"), {});
  run.step();
  const Simulation copy = run;
  const Digest before = checkerDigestOf(copy);
  run.run();
  CHECK(test::errorCodesOf(run.checker()->findings()) == "line-clobber");
  CHECK(copy.checker()->findings().empty());
  CHECK(checkerDigestOf(copy) == before);
}

} // namespace ptovm
