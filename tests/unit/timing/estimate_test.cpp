// The expected figures are the vendor's published rates, or follow from the programs' own shapes.
#include "interp/timing/estimate.h"
#include "isa/support/format.h"
#include "tests/unit/support/paths.h"
#include "tests/unit/support/programs.h"

#include <doctest/doctest.h>

namespace ptovm::test {
namespace {

using Defines = decltype(AssemblyOptions::defines);

Estimate estimateOf(llvm::StringRef source, const Defines &defines = {}) {
  Estimate estimate = estimateRun(compileText(source, {.defines = defines}), {});
  REQUIRE(estimate.isComplete());
  return estimate;
}

double cyclesOf(llvm::StringRef source, const Defines &defines = {}) {
  return static_cast<double>(estimateOf(source, defines).cycles);
}

doctest::Approx about(double value, double share = 0.05) {
  return doctest::Approx(value).epsilon(share);
}

/// Each block loads its own `MIB`, `PASSES` times.
constexpr llvm::StringLiteral sweep = R"(.param BLOCKS = 48
    .param MIB = 1
    .param PASSES = 1
    .blocks BLOCKS
    .global x, f32[BLOCKS,MIB << 18]
    .tile %t, vec, f32[1,16384]
    .for %pass, 0, PASSES
    .for %at, 0, MIB << 18, 16384
      tload %t, x[%block, %at]
    .endfor
    .endfor)";

} // namespace

TEST_CASE("two sources in the same bank groups halve the rate of a2a3's vector pipe") {
  constexpr llvm::StringLiteral add = R"(.param B = 0
      .tile %a, vec, f32[1,8192], at=0
      .tile %b, vec, f32[1,8192], at=B
      .tile %d, vec, f32[1,8192], at=0x20000
      tadd %d, %a, %b)";
  CHECK(cyclesOf(add, {{"B", "0x8000"}}) - cyclesOf(add, {{"B", "0x8100"}}) == 128);
}

TEST_CASE("lanes cost what the tile instruction on the same elements does") {
  const std::string tiles = ".tile %a, vec, f32[1,4096]\n.tile %d, vec, f32[1,4096]\n";
  CHECK(cyclesOf(tiles + "vmap.exp %d, %a, count=4096") == cyclesOf(tiles + "texp %d, %a"));
  CHECK(cyclesOf(tiles + "vmap.abs %d, %a, repeats=4, strides=[1, 8, 16, 1, 1, 8]") -
            cyclesOf(tiles + "vmap.abs %d, %a, repeats=4") ==
        4 * 7);
}

TEST_CASE("the cube multiplies a box in a cycle, and a quarter of that depth in f32") {
  const auto cyclesFor = [](const char *factor, const char *sum, int k) {
    return cyclesOf(formatText(".core cube\n.tile %a, left, {}[64,{}]\n.tile %b, right, {}[{},64]\n"
                               ".tile %c, acc, {}[64,64]\ntmatmul %c, %a, %b",
                               factor, k, factor, k, sum));
  };
  CHECK(cyclesFor("f16", "f32", 128) - cyclesFor("f16", "f32", 64) == 4 * 4 * 4);
  CHECK(cyclesFor("i8", "i32", 128) - cyclesFor("i8", "i32", 64) == 4 * 4 * 2);
  CHECK(cyclesFor("f32", "f32", 128) - cyclesFor("f32", "f32", 64) == 4 * 4 * 16);
}

TEST_CASE("one core loads at its own rate, and all of them share that of GM") {
  constexpr double bytes = 1 << 20;
  CHECK(cyclesOf(sweep, {{"BLOCKS", "1"}}) == about(bytes / 64));
  CHECK(cyclesOf(sweep) == about(48 * bytes / 1500 * 1.85, 0.08));
  CHECK(
      estimateOf(".card 910B4\n" + sweep.str(), {{"BLOCKS", "40"}, {"MIB", "4"}}).microseconds() ==
      about(2 * estimateOf(sweep, {{"BLOCKS", "40"}, {"MIB", "4"}}).microseconds(), 0.08));
}

TEST_CASE("a second pass is fast if the data fits in L2 and did not bypass it") {
  const auto secondPass = [](const std::string &source, const char *mebibytes) {
    return cyclesOf(source, {{"MIB", mebibytes}, {"PASSES", "2"}}) /
               cyclesOf(source, {{"MIB", mebibytes}}) -
           1;
  };
  CHECK(secondPass(sweep.str(), "2") < 0.3);
  CHECK(secondPass(sweep.str(), "5") > 0.9);
  std::string bypassing = sweep.str();
  bypassing.insert(bypassing.find("%at]") + 4, ", l2=bypass");
  CHECK(secondPass(bypassing, "2") > 0.9);
}

TEST_CASE("a load after a prefetch finds its data in L2") {
  const auto timeOfLoadAfter = [](const char *hint) {
    const std::string head = formatText(".global x, f32[64,128]\n.tile %t, vec, f32[64,128]\n{}\n"
                                        "pipe_barrier all\n.for %i, 0, 9000\nnop\n.endfor\n",
                                        hint);
    return cyclesOf(head + "tload %t, x") - cyclesOf(head);
  };
  const double warm = timeOfLoadAfter("tload %t, x");
  CHECK(timeOfLoadAfter("") > warm + 100);
  CHECK(timeOfLoadAfter("tprefetch %t, x") == warm);
  CHECK(timeOfLoadAfter("tprefetch_async %event, x") == warm);
}

TEST_CASE("blocks beyond the card's cores run in waves") {
  constexpr llvm::StringLiteral compute = R"(.param BLOCKS = 1
      .blocks BLOCKS
      .tile %t, vec, f32[64,256]
      texp %t, %t)";
  const double one = cyclesOf(compute);
  CHECK(cyclesOf(compute, {{"BLOCKS", "48"}}) == one);
  CHECK(cyclesOf(compute, {{"BLOCKS", "49"}}) == 2 * one);
  CHECK(cyclesOf(".card 910B3\n" + compute.str(), {{"BLOCKS", "48"}}) == 2 * one);
  CHECK(estimateOf(compute, {{"BLOCKS", "480"}}).pipes[indexOf(Pipe::V)].meanBusy() ==
        about(10 * one));
}

TEST_CASE("launches follow each other, and each takes time of its own") {
  const std::string kernel = ".tile %t, vec, f32[64,256]\n.kernel k\ntexp %t, %t\n";
  const Estimate once = estimateOf(kernel + ".launch k");
  const Estimate twice = estimateOf(kernel + ".launch k\n.launch k");
  CHECK(twice.cycles == 2 * once.cycles);
  CHECK(twice.microseconds() == about(2 * once.microseconds(), 1e-9));
  CHECK(once.microseconds() - static_cast<double>(once.cycles) / 1850 == about(0.5, 0.1));
}

TEST_CASE("a full queue holds the scalar unit") {
  constexpr llvm::StringLiteral source = R"(.param COUNT = 1
      .global x, f32[64,256]
      .tile %t, vec, f32[64,256]
      .for %i, 0, COUNT
        tload %t, x
      .endfor
      .for %i, 0, 100000
        nop
      .endfor)";
  // Each load takes 1024 cycles, and 16 fit into the queue.
  CHECK(cyclesOf(source, {{"COUNT", "16"}}) - cyclesOf(source) < 100);
  CHECK(cyclesOf(source, {{"COUNT", "37"}}) - cyclesOf(source) == about(20 * 1024));
}

TEST_CASE("under --sync auto a kernel overlaps as far as its buffers allow") {
  const std::string text = contentsOf(sourcePath("programs/tutorial/tuning.pto"));
  for (const char *buffers : {"1", "3"}) {
    const Defines defines{{"WIDTH", "512"}, {"BUFFERS", buffers}};
    const auto automatic = compileText(text, {.sync = SyncMode::Auto, .defines = defines});
    CHECK(static_cast<double>(estimateRun(automatic, {}).cycles) ==
          about(cyclesOf(text, defines), 0.03));
  }
}

TEST_CASE("under --sync auto, unit flags and atomic stores overlap as they do by hand") {
  for (const char *name : {"unit-flags", "dma-adds"}) {
    const std::string text = contentsOf(sourcePath(formatText("tests/golden/check/{}.pto", name)));
    CHECK(static_cast<double>(estimateRun(compileText(text, {.sync = SyncMode::Auto}), {}).cycles) <
          1.1 * cyclesOf(text));
  }
}

TEST_CASE("a wait for another core lasts as long as that core's work, in either mode") {
  for (const char *mode : {"manual", "auto"})
    for (const auto &[send, receive] :
         {std::pair("set_cross_core v, 0, 1\nwait_cross_core 0, 1",
                    "set_cross_core v, 0, 1\nwait_cross_core 0, 1"),
          {"pipe_barrier all\ntnotify.add f[0], 1", "twait.ge f[0], 1"},
          {"pipe_barrier all\ntnotify.add f[0], 1",
           "poll: add %n, %n, 1\ndcci f[0]\nldgm %v, f[0]\nbeq %v, 0, poll"}}) {
      const std::string work = ".for %i, 0, 100\ntexp %t, %t\n.endfor\n";
      const std::string head = formatText(".sync {}\n.tile %t, vec, f32[64,256]\n", mode);
      CHECK(cyclesOf(formatText("{}.blocks 2\n.global f, i32[16]\n.core vector, block=0\n{}{}\n"
                                ".core vector, block=1\nmov %n, 0\n{}\n{}",
                                head, work, send, receive, work)) ==
            about(2 * cyclesOf(head + work)));
    }
}

TEST_CASE("cores that take tickets share uneven work as they would on a card") {
  constexpr llvm::StringLiteral source = R"(.arch a5
      .param BLOCKS = 1
      .blocks BLOCKS
      .global next, i32[16]
      .tile %t, vec, f32[64,256]
      again:
        atomic.add %ticket, next[0], 1
        bge %ticket, 31, done
        cmp.eq %rounds, %ticket, 0
        mul %rounds, %rounds, 290
        add %rounds, %rounds, 10
      .for %i, 0, %rounds
        texp %t, %t
      .endfor
        pipe_barrier all
        jmp again
      done:)";
  CHECK(cyclesOf(source, {{"BLOCKS", "2"}}) == about(cyclesOf(source) / 2));
}

TEST_CASE("a loop whose length comes out of a tile is timed with the real values") {
  for (const char *fetch :
       {"tgetval %n, %t[0, 0]", "tstore count, %t\npipe_barrier all\nldgm %n, count[0, 0]"}) {
    const Estimate estimate = estimateOf(
        formatText(".global count, i32[1,8]\n.tile %t, vec, i32[1,8]\ntexpands %t, 5000\n"
                   "pipe_barrier all\n{}\n.for %i, 0, %n\nnop\n.endfor",
                   fetch));
    CHECK(estimate.needsValues);
    CHECK(estimate.cycles > 2 * 5000);
  }
}

TEST_CASE("a link carries 30 GB/s, and an asynchronous copy 20") {
  const Estimate streams = estimateOf(R"(.ranks 2
      .blocks 8
      .global x, f32[8,1 << 20]
      .tile %t, vec, f32[1,16384]
      .core vector, rank=0
      .for %at, 0, 1 << 20, 16384
        tload %t, x[%block, %at]@1
      .endfor)");
  CHECK(streams.microseconds() == about(32 * 1048576.0 / 30e3));
  const Estimate copy = estimateOf(R"(.ranks 2
      .global x, f32[1 << 20]
      .core vector, rank=0
        tput_async %event, x@1, x
        twait_async %event)");
  CHECK(copy.microseconds() == about(2.7 + 4 * 1048576.0 / 20e3));
}

} // namespace ptovm::test
