#include "tests/unit/support/programs.h"

#include <doctest/doctest.h>

namespace ptovm::test {
namespace {

/// Each word shows which of two stores landed last.
constexpr const char *racingStores = R"(
.arch a5
.global x, i8[16]
.for %i, 0, 16
    stgm.bypass x[%i], 0
    stgm.bypass x[%i], 1
.endfor
)";

std::string outcomeOfToken(llvm::StringRef token) {
  const ScheduleSpec spec = llvm::cantFail(parseReplayToken(token));
  CHECK(toReplayToken(spec) == token.str());
  std::string digits;
  for (const Scalar &element : elementsOf(runText(racingStores, {.schedule = spec}), "x"))
    digits += toString(element);
  return digits;
}

} // namespace

// Users keep tokens, so these outcomes may never change.
TEST_CASE("tokens of version 1 replay as they did when they were made") {
  CHECK(outcomeOfToken("v1-eager") == "1111111111111111");
  CHECK(outcomeOfToken("v1-lazy") == "0000000000000000");
  CHECK(outcomeOfToken("v1-0i2.0l1.0l0") == "0111111111111111");
  CHECK(outcomeOfToken("v1-seed-1") == "0111000001001111");
  CHECK(outcomeOfToken("v1-seed-2") == "1010110010011110");
}

TEST_CASE("tokens of version 2 replay as they did when they were made") {
  CHECK(outcomeOfToken("v2-slow-0") == "1111111111111111");
  CHECK(outcomeOfToken("v2-slow-0-writes-tries-9") == "1111111111111111");
  CHECK(outcomeOfToken("v2-slow-0-lazy") == "0000000000000000");

  const auto ticketsUnder = [](llvm::StringRef token) {
    const Simulation run =
        runText(".arch a5\n.blocks 4\n.global next, i32[1]\n.global x, i32[4,16]\n"
                "atomic.add %ticket, next[0], 1\nstgm x[%block, 0], %ticket\n",
                {.schedule = llvm::cantFail(parseReplayToken(token))});
    std::string digits;
    for (const Scalar &element : elementsOf(run, "x[:, 0]"))
      digits += toString(element);
    return digits;
  };
  CHECK(ticketsUnder("v2-slow-1") == "2301");
  CHECK(ticketsUnder("v2-slow-1-writes") == "3012");
  CHECK(ticketsUnder("v2-slow-1-lazy") == "0321");
  CHECK(ticketsUnder("v2-slow-1-turns") == "2301");
  CHECK(ticketsUnder("v2-slow-1-after-1") == "3012");
}

TEST_CASE("a malformed or newer token is refused") {
  for (const char *token :
       {"", "v1", "v1-", "v1-0x", "v1-0c", "v1-0i99999999999", "v1-seed-", "v2-lazy", "v2-slow-",
        "v2-slow-0-tries-", "v2-slow-0-after-", "v2-slow-0-lazy-writes", "v3-slow-0"})
    CHECK(llvm::errorToBool(parseReplayToken(token).takeError()));
}

TEST_CASE("a token that does not fit the program cannot start") {
  for (const char *token : {"v1-0l5", "v2-slow-1"}) {
    const Simulation run =
        runText(racingStores, {.schedule = llvm::cantFail(parseReplayToken(token))});
    CHECK(verdictOf(run.findings()) == Verdict::Invalid);
  }
}

} // namespace ptovm::test
