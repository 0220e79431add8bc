#include "isa/support/format.h"
#include "tests/unit/support/commands.h"
#include "tests/unit/support/programs.h"
#include "tests/unit/support/scratch_folder.h"
#include "tests/unit/timing/traced_run.h"

#include <doctest/doctest.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

namespace ptovm::test {
namespace {

/// Such as `3>5 8>9`: the source lines at the two ends of each arrow.
std::string listArrows(const TracedRun &run) {
  const Module &module = run.simulation.machine().module();
  const auto lineOf = [&](SliceId id) {
    return module.sources.locations[module.code[run.trace.slices[id].instruction].location].line;
  };
  std::set<std::pair<uint32_t, uint32_t>> ends;
  for (const Arrow &arrow : run.trace.arrows)
    ends.emplace(lineOf(arrow.to), lineOf(arrow.from));
  std::vector<std::string> arrows;
  arrows.reserve(ends.size());
  for (const auto &[to, from] : ends)
    arrows.push_back(formatText("{}>{}", from, to));
  return llvm::join(arrows, " ");
}

void checkArrows(llvm::StringRef source, const std::string &expected) {
  const TracedRun run(compileText(source));
  REQUIRE(run.estimate.isComplete());
  CHECK(listArrows(run) == expected);
}

/// Keeps what each cross-core wait and each bypass load names.
struct NameLog final : Observer {
  std::vector<std::vector<OpName>> releasers;
  std::vector<size_t> sourceCounts;

  bool wantsDependencies() const override { return true; }
  void observe(const Machine & /*machine*/, const Event &event) override {
    if (const auto *done = std::get_if<event::Completed>(&event);
        done && done->op.kind == PipeOp::Kind::WaitCross)
      releasers.push_back(done->releasedBy.vec());
    if (const auto *access = std::get_if<event::ScalarAccess>(&event);
        access && access->kind == event::ScalarAccess::Kind::BypassLoad)
      sourceCounts.push_back(access->sources.size());
  }
};

NameLog logNames(llvm::StringRef source) {
  NameLog log;
  Simulation(compileText(source), {.check = false}).run(&log);
  return log;
}

} // namespace

TEST_CASE("a nonblocking mutex delays its release, and none of its pipe's work") {
  constexpr llvm::StringLiteral source = R"(.arch a5
      .global x, f32[64,64] = 1
      .tile %t, vec, f32[64,64]
      .tile %u, vec, f32[64,64]
      get_buf mte2, 0
      tload %t, x
      rls_buf mte2, 0
      get_buf v, 0, mode=nonblocking
      texpands %u, 1
      rls_buf v, 0, mode=nonblocking
      texpands %u, 2
      pipe_barrier all)";
  const TracedRun run(compileText(source));
  const Slice load = run.workOn(Pipe::MTE2)[0];
  CHECK(run.workOn(Pipe::V)[1].end < load.end);
  CHECK(run.estimate.cycles > load.end);
}

TEST_CASE("a get_buf waits for the last release by another pipe, and no later one") {
  checkArrows(R"(.arch a5
                 get_buf mte2, 3
                 rls_buf mte2, 3
                 get_buf v, 3
                 rls_buf v, 3
                 get_buf v, 3
                 rls_buf v, 3
                 get_buf mte3, 3
                 rls_buf mte3, 3
                 get_buf mte2, 4
                 rls_buf mte2, 4)",
              "3>4 7>8");
}

TEST_CASE("unit flags tie each read to the matmul of its own accumulator") {
  checkArrows(R"(.global y, f32[2,16,16]
                 .core cube
                 .tile %a, left, f16[16,16]
                 .tile %b, right, f16[16,16]
                 .tile %c, acc, f32[16,16], count=2
                 tmatmul %c[0], %a, %b, unit=final
                 tmatmul %c[1], %a, %b, unit=final
                 tstore y[0, 0, 0], %c[0], unit=final
                 tstore y[1, 0, 0], %c[1], unit=final
                 tmatmul %c[0], %a, %b, unit=partial
                 tmatmul %c[0], %a, %b, unit=partial)",
              "6>8 7>9 8>10");
}

TEST_CASE("a twait is released by the write that let it pass, however far the sender is ahead") {
  checkArrows(R"(.blocks 2
                 .global f, i32[16]
                 .core vector, block=0
                   tnotify.add f[0], 1
                   tnotify.add f[0], 1
                   tnotify.add f[0], 1
                   tnotify.add f[0], 1
                 .core vector, block=1
                   twait.ge f[0], 0
                   twait.ge f[0], 1
                   twait.ge f[0], 3)",
              "4>10 5>11 6>11");
  checkArrows(R"(.blocks 2
                 .global f, i32[16]
                 .core vector, block=0
                   tnotify.add f[0], 1
                   tnotify.add f[0], 1
                 .core vector, block=1
                   twait.ge f[0], 1
                   tnotify.add f[0], -1
                   twait.ge f[0], 1)",
              "4>7 5>9");
}

TEST_CASE("a load names the store that it read, also when it hits") {
  checkArrows(R"(.blocks 2
                 .global x, i32[16]
                 .core vector, block=0
                   stgm x[1], 1
                   stgm x[1], 2
                   dcci x[1]
                   dsb.ddr
                   set_cross_core mte3, 0, 0
                   wait_cross_core 0, 0
                 .core vector, block=1
                   set_cross_core mte3, 0, 0
                   wait_cross_core 0, 0
                   ldgm %a, x[0]
                   ldgm %a, x[1]
                   ldgm %a, x[1])",
              "8>9 11>9 8>12 11>12 5>14");
}

TEST_CASE("the machine forgets the oldest of very many sets, and still pairs the others") {
  const NameLog log = logNames(R"(.for %i, 0, 65535 + 2
                                    set_cross_core mte3, 0, 1
                                  .endfor
                                  pipe_barrier all
                                  .rept 3
                                    wait_cross_core 0, 1
                                  .endr)");
  const std::vector<std::vector<OpName>> expected{{}, {}, {{CoreId{0}, IssueId{2}}}};
  CHECK(log.releasers == expected);
}

TEST_CASE("the machine forgets the oldest of very many writes") {
  const NameLog log = logNames(R"(.arch a5
                                  .blocks 2
                                  .global x, i32[3]
                                  .core vector, block=0
                                    atomic.add %old, x[0], 1
                                    .for %i, 0, 256 * 1024
                                      atomic.add %old, x[1], 1
                                    .endfor
                                    tnotify.add x[2], 1
                                  .core vector, block=1
                                    twait.ge x[2], 1
                                    ldgm.bypass %a, x[0]
                                    ldgm.bypass %a, x[1])");
  CHECK(log.sourceCounts == std::vector<size_t>{0, 1});
}

TEST_CASE("naming dependencies leaves the machine's hash alone") {
  const auto program = compileText(R"(.blocks 2
                                      .global f, i32[16]
                                      set_flag v, mte3, 0
                                      set_cross_core mte3, 0, 1
                                      tnotify.add f[0], 1)");
  const auto digest = [](const Simulation &simulation) {
    Hasher hasher;
    simulation.machine().hash(hasher);
    return hasher.finish();
  };
  NameLog log;
  Simulation named(program, {});
  named.run(&log);
  CHECK(digest(named) == digest(runProgram(program)));
}

TEST_CASE("a trace of the REPL has arrows, also between typed instructions") {
  const ScratchFolder folder;
  folder.write("a.pto", "set_flag v, mte3, 0\nwait_flag v, mte3, 0\n");
  REQUIRE(runPtovm({"repl", "a.pto", "--trace", "t.json"},
                   "continue\nset_flag mte2, v, 1\nwait_flag mte2, v, 1\ncontinue\n", folder.path())
              .status == 0);
  CHECK(llvm::StringRef(folder.read("t.json")).count(R"("ph":"s")") == 2);
}

} // namespace ptovm::test
