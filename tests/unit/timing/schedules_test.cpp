#include "isa/module/codec.h"
#include "tests/unit/support/paths.h"
#include "tests/unit/support/programs.h"
#include "tests/unit/timing/traced_run.h"
#include "tools/golden/golden_suite.h"

#include <doctest/doctest.h>
#include <llvm/Support/Path.h>

#include <map>
#include <ostream>
#include <set>

namespace ptovm::test {
namespace {

/// How many variants of a test have a wait that either of two senders can end, or two waits that
/// can take one signal. Their dependencies do change with the schedule.
const std::map<llvm::StringRef, size_t> variantsWithOpenWaits{
    {"late-second-sender", 1},      {"one-id-awaited-on-two-pipes", 2},
    {"one-id-set-on-two-pipes", 2}, {"reused-barrier", 2},
    {"wait-for-senders", 1},        {"wait-gains-what-senders-share", 1}};

/// Whether the program can see the schedule: it reads a signal and goes on whatever it finds.
bool readsTheSchedule(const Program &program) {
  const auto &code = program.module().code;
  for (CodeIndex index : IdRange(code.nextId())) {
    const Opcode opcode = code[index].opcode;
    const bool waits = opcode == Opcode::TWait || opcode == Opcode::SyncAll;
    if ((program.mayReadSignal(index) && !waits) || opcode == Opcode::TTestAsync)
      return true;
  }
  return false;
}

bool isShortAndClean(const std::shared_ptr<const Program> &program) {
  const Simulation run = runProgram(program, {.maxSteps = 5000});
  return run.machine().status() == Machine::Status::Finished && run.findings().empty();
}

} // namespace

TEST_CASE("a program that cannot see its schedule has one trace under all of them") {
  size_t compared = 0;
  size_t withArrows = 0;
  std::set<std::string> seen;
  for (const std::string &path : findGoldenTests(
           {sourcePath("tests/golden"), sourcePath("programs/tutorial"), sourcePath("programs/pto"),
            sourcePath("programs/comm/ring_all_reduce.pto")})) {
    INFO(path);
    size_t differing = 0;
    for (Module &module :
         modulesOfGoldenTest(contentsOf(path), llvm::sys::path::parent_path(path).str())) {
      if (!seen.insert(encode(module)).second)
        continue;
      const auto program = std::make_shared<const Program>(std::move(module));
      if (readsTheSchedule(*program) || !isShortAndClean(program))
        continue;
      std::set<std::string> traces;
      bool hasArrows = false;
      for (const ScheduleSpec &schedule : tracedSchedules) {
        const TracedRun run(program, schedule);
        traces.insert(toChromeTrace(run.trace, run.simulation.machine()));
        hasArrows |= !run.trace.arrows.empty();
      }
      differing += traces.size() > 1 ? 1U : 0U;
      ++compared;
      withArrows += hasArrows ? 1U : 0U;
    }
    const auto open = variantsWithOpenWaits.find(llvm::sys::path::stem(path));
    CHECK(differing <= (open == variantsWithOpenWaits.end() ? 0 : open->second));
  }
  CHECK(compared >= 800);
  CHECK(withArrows >= 100);
}

} // namespace ptovm::test
