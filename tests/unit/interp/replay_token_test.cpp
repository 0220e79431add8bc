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

TEST_CASE("a malformed or newer token is refused") {
  for (const char *token :
       {"", "v1", "v1-", "v1-0x", "v1-0c", "v1-0i99999999999", "v1-seed-", "v2-lazy"})
    CHECK(llvm::errorToBool(parseReplayToken(token).takeError()));
}

TEST_CASE("a token that does not fit the program cannot start") {
  const Simulation run =
      runText(racingStores, {.schedule = llvm::cantFail(parseReplayToken("v1-0l5"))});
  CHECK(verdictOf(run.findings()) == Verdict::Invalid);
}

} // namespace ptovm::test
