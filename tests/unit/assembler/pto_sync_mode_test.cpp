// Which PTO IR is checked as written, and which as if the vendor's assembler had added flags.
#include "tests/unit/support/commands.h"
#include "tests/unit/support/text.h"

#include <doctest/doctest.h>

namespace ptovm::test {
namespace {

/// Runs `prelude`, and then stores a tile without waiting for the op that fills it.
std::string racingFunction(const std::string &prelude) {
  return R"(
func.func @racing(%out: !pto.partition_tensor_view<2x8xi32>) {
  %seven = arith.constant 7 : i32
  %t = pto.alloc_tile : !pto.tile_buf<vec, 2x8xi32>
)" + prelude +
         R"(
  pto.texpands ins(%seven : i32) outs(%t : !pto.tile_buf<vec, 2x8xi32>)
  pto.tstore ins(%t : !pto.tile_buf<vec, 2x8xi32>) outs(%out : !pto.partition_tensor_view<2x8xi32>)
  return
}
)";
}

bool isCheckedAsWritten(const std::string &source, const std::string &entry = "racing") {
  const CommandResult result = runOnSource("run", source, {"--entry", entry});
  const bool races = llvm::StringRef(result.err).contains("[pipe-race]");
  CHECK_MESSAGE(result.status == (races ? 1 : 0), result.err);
  return races;
}

} // namespace

TEST_CASE("a barrier that PyPTO does not emit makes a function checked as written") {
  for (const char *barrier :
       {"pto.barrier <PIPE_V>", "pto.barrier #pto.pipe<PIPE_MTE2>", "pto.barrier_sync[<TVEC>]",
        R"("pto.barrier"() {pipe = #pto.pipe<PIPE_MTE3>} : () -> ())",
        "pto.tsync ins(%t : !pto.tile_buf<vec, 2x8xi32>)",
        "scf.execute_region {\npto.barrier <PIPE_V>\nscf.yield\n}"})
    CHECK_MESSAGE(isCheckedAsWritten(racingFunction(barrier)), std::string(barrier));
  CHECK_FALSE(isCheckedAsWritten(racingFunction("")));
  CHECK_FALSE(isCheckedAsWritten(racingFunction("pto.barrier <PIPE_ALL>")));
}

TEST_CASE("a barrier counts for its callers and for the other half of a mixed kernel") {
  const std::string helpers = R"(
func.func private @outer() {
  call @inner() : () -> ()
  return
}
func.func private @inner() {
  pto.barrier <PIPE_V>
  return
})";
  CHECK(isCheckedAsWritten(racingFunction("call @outer() : () -> ()") + helpers));
  CHECK_FALSE(isCheckedAsWritten(racingFunction("") + helpers));

  const auto cubeHalf = [](const std::string &pipe) {
    return "func.func @cube() attributes {pto.kernel_kind = #pto.kernel_kind<cube>} {\n"
           "pto.barrier <" +
           pipe + ">\nreturn\n}";
  };
  const auto findingsOfPair = [&](const std::string &pipe) {
    return runOnSource("run", racingFunction("") + cubeHalf(pipe), {"--entry", "cube,racing"}).err;
  };
  CHECK(mentions(findingsOfPair("PIPE_M"), "[pipe-race]"));
  CHECK_FALSE(llvm::StringRef(findingsOfPair("PIPE_ALL")).contains("[pipe-race]"));
}

TEST_CASE("a RUN comment that has flags inserted outweighs barriers, but not flags") {
  const std::string barriers = racingFunction("pto.barrier <PIPE_V>");
  for (const char *comment : {"// RUN: ptoas --enable-insert-sync %s",
                              "// RUN: ptoas %s \\\n// RUN:   -enable-insert-sync=true",
                              "// RUN: ptoas %s\r\n// RUN: ptoas %s --enable-graph-sync-solver\r"})
    CHECK_FALSE_MESSAGE(isCheckedAsWritten(comment + barriers), std::string(comment));
  for (const char *comment : {"// RUN: ptoas %s", "// RUN: ptoas --enable-insert-sync=false %s",
                              "// RUN: not ptoas \\\n// RUN: --enable-insert-sync %s",
                              "// Build this without --enable-insert-sync"})
    CHECK_MESSAGE(isCheckedAsWritten(comment + barriers), std::string(comment));
  CHECK(isCheckedAsWritten("// RUN: ptoas --enable-insert-sync %s" +
                           racingFunction("pto.set_flag[<PIPE_V>, <PIPE_MTE2>, <EVENT_ID0>]\n"
                                          "pto.wait_flag[<PIPE_V>, <PIPE_MTE2>, <EVENT_ID0>]")));
}

} // namespace ptovm::test
