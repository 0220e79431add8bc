#include "interp/explore/explore.h"
#include "tests/unit/support/commands.h"
#include "tests/unit/support/paths.h"
#include "tests/unit/support/programs.h"
#include "tests/unit/support/text.h"

#include <doctest/doctest.h>

#include <set>

namespace ptovm::test {
namespace {

/// Three cores each write their own word and read the other two.
constexpr llvm::StringLiteral threeReaders = R"(
.blocks 3
.global x, i32[3]
.global seen, i32[3]
    add %left, %block, 1
    rem %left, %left, 3
    add %right, %block, 2
    rem %right, %right, 3
    stgm.bypass x[%block], 1
    ldgm.bypass %a, x[%left]
    ldgm.bypass %b, x[%right]
    mul %a, %a, 2
    add %a, %a, %b
    stgm.bypass seen[%block], %a
)";

constexpr llvm::StringLiteral racingStores = R"(
.blocks 2
.global x, i32[1]
    add %v, %block, 1
    stgm.bypass x[0], %v
)";

CommandResult exploreText(llvm::StringRef source, std::vector<std::string> options) {
  return runOnSource("explore", source.str(), std::move(options));
}

std::set<std::string> tokensIn(const CommandResult &result) {
  const llvm::json::Object report = result.json();
  std::set<std::string> tokens;
  for (const llvm::json::Value &outcome : *report.getArray("outcomes"))
    tokens.insert(outcome.getAsObject()->getString("replay")->str());
  return tokens;
}

TEST_CASE("explore: the report is the same at any number of threads, also when it is cut short") {
  for (const char *states : {"1000000", "150"}) {
    const CommandResult one = exploreText(threeReaders, {"--json", "--max-states", states, "-j1"});
    CHECK(one.out == exploreText(threeReaders, {"--json", "--max-states", states, "-j4"}).out);
    CHECK(one.json().getBoolean("complete") == (llvm::StringRef(states) != "150"));
  }
  CHECK(exploreText(threeReaders, {"--json", "--runs", "70", "-j1"}).out ==
        exploreText(threeReaders, {"--json", "--runs", "70", "-j4"}).out);
}

TEST_CASE("explore: a search that keeps no snapshots finds the same") {
  const std::shared_ptr<const Program> program = compileText(threeReaders);
  ExploreOptions options;
  options.shown = everyGlobal(program->module());
  options.run.check = false;
  const Exploration roomy = exploreEverySchedule(program, options);
  options.snapshotBytes = 0;
  const Exploration tight = exploreEverySchedule(program, options);

  // Nothing waits for the stores, so each of the six loads may or may not see its word. But if all
  // three cores saw only the first of theirs, each store would have landed before the next.
  REQUIRE(roomy.outcomes.size() == 63);
  REQUIRE(tight.outcomes.size() == 63);
  CHECK(tight.states == roomy.states);
  for (size_t index = 0; index < 63; ++index)
    CHECK(tight.outcomes[index].replay.actions == roomy.outcomes[index].replay.actions);
}

TEST_CASE("explore: each bound gives status 3 and names itself") {
  const auto check = [](const CommandResult &result, llvm::StringRef bound) {
    CHECK(result.status == 3);
    CHECK(result.json().getString("status") == "limit");
    CHECK(result.json().getBoolean("complete") == false);
    CHECK(mentions(result.out, bound));
  };
  check(exploreText(threeReaders, {"--json", "--no-check", "--max-states", "20"}), "--max-states");
  check(exploreText(threeReaders, {"--json", "--no-check", "--max-steps", "12"}), "--max-steps");
  check(exploreText(threeReaders, {"--json", "--no-check", "--max-steps", "12", "--runs", "3"}),
        "--max-steps");
  check(exploreText(".global x, i32[1]\nagain: stgm x[0], 1\njmp again\n", {"--json"}),
        "never end");
  check(exploreText(".blocks 2\n.global x, i32[1]\n stgm.bypass x[0], 2\n"
                    "poll: printf \".\"\n ldgm.bypass %v, x[0]\n bne %v, 1, poll\n",
                    {"--json", "--no-check"}),
        "never end");
  check(exploreText(".blocks 600\nhalt\n", {"--json"}), "--runs");
}

TEST_CASE("explore: a search that is cut short has the outcomes that it has met") {
  const CommandResult result = exploreText(threeReaders, {"--json", "--max-states", "2"});
  CHECK(result.json().getBoolean("complete") == false);
  CHECK_FALSE(result.json().getArray("outcomes")->empty());
}

TEST_CASE("explore: a poll that never passes is a deadlock beside the runs in which it does") {
  // The second core sees the 1 only if it looks before the 2 lands.
  const CommandResult result = exploreText(R"(.blocks 2
.global x, i32[1]
.core vector, block=0
  stgm.bypass x[0], 1
  dsb
  stgm.bypass x[0], 2
.core vector, block=1
poll: ldgm.bypass %v, x[0]
  bne %v, 1, poll
)",
                                           {"--no-check", "--quiet"});
  CHECK(mentions(result.out, "halted"));
  CHECK(mentions(result.out, "deadlock"));
}

TEST_CASE("explore: an error that is found before a bound gives status 1") {
  const CommandResult result = exploreText(threeReaders, {"--max-states", "40"});
  CHECK(result.status == 1);
  CHECK(mentions(result.err, "incomplete: 40 states"));
}

TEST_CASE("explore: an expected finding may lie beyond a bound") {
  const char *source = R"(.arch a5
.blocks 2
.global x, i32[4]
.expect finding assert
.core vector, block=0
  atomic.add %a, x[0], 1
  atomic.add %a, x[0], 1
.core vector, block=1
  atomic.add %a, x[0], 1
  assert %a
)";
  CHECK(exploreText(source, {"--max-states", "4"}).status == 3);
  CHECK(exploreText(source, {}).status == 0);
}

TEST_CASE("explore: outcomes stop at the elements that they may hold") {
  const std::shared_ptr<const Program> program = compileText(threeReaders);
  ExploreOptions options;
  options.shown = everyGlobal(program->module());
  options.run.check = false;
  options.maxOutcomeElements = 30;
  for (const Exploration &result :
       {exploreEverySchedule(program, options), sampleSchedules(program, options, {200})}) {
    CHECK(result.outcomes.size() == 5);
    CHECK(verdictOf(result.findings) == Verdict::Limit);
  }
}

TEST_CASE("explore: each outcome comes with a command that gives it") {
  const CommandResult all = exploreText(racingStores, {"--json", "--show", "x[0]"});
  const llvm::json::Object report = all.json();
  REQUIRE(report.getArray("outcomes")->size() == 2);
  for (const llvm::json::Value &entry : *report.getArray("outcomes")) {
    const llvm::json::Object &outcome = *entry.getAsObject();
    const std::string token = outcome.getString("replay")->str();
    CHECK(outcome.getString("reproduce") == "ptovm run - --show 'x[0]' --replay " + token);
    const llvm::json::Object replayed =
        runPtovm({"run", "-", "--json", "--show", "x[0]", "--replay", token}, racingStores.str())
            .json();
    CHECK(*replayed.get("memory") == *outcome.get("memory"));
  }
}

TEST_CASE("explore: sampling is never complete, and shards share out its seeds") {
  const CommandResult clean = exploreText(racingStores, {"--json", "--no-check", "--runs", "40"});
  CHECK(clean.status == 0);
  CHECK(clean.json().getBoolean("complete") == false);
  CHECK(tokensIn(clean).size() == 2);

  std::set<std::string> tokens;
  for (const char *shard : {"1/3", "2/3", "3/3"})
    tokens.merge(tokensIn(exploreText(racingStores, {"--json", "--runs", "2", "--shard", shard})));
  CHECK(tokens == std::set{toReplayToken({ScheduleSpec::Kind::Seeded, 1}),
                           toReplayToken({ScheduleSpec::Kind::Seeded, 2})});
  CHECK(tokensIn(exploreText(racingStores, {"--json", "--runs", "1", "--seed", "9"})) ==
        std::set{toReplayToken({ScheduleSpec::Kind::Seeded, 9})});
  CHECK(exploreText(racingStores, {"--seed", "9"}).status == 2);
  CHECK(exploreText(racingStores, {"--shard", "1/2"}).status == 2);
}

TEST_CASE("explore: globals that are too large to list ask for --show") {
  const CommandResult result = exploreText(".global x, f32[100000000]\nhalt\n", {});
  CHECK(result.status == 2);
  CHECK(mentions(result.err, "--show"));
}

TEST_CASE("explore: correct synchronisation leaves no choice, however many cores and rounds") {
  const CommandResult result = exploreText(R"(
.blocks 6
.global x, f32[6, 8, 8] = iota(0, 1)
.tile %t, vec, f32[1, 8], count=2
    set_flag mte3, mte2, 0
    set_flag mte3, mte2, 1
.for %i, 0, 8
    and %slot, %i, 1
    wait_flag mte3, mte2, %slot
    tload %t[%slot], x[%block, %i, 0]
    set_flag mte2, v, %slot
    wait_flag mte2, v, %slot
    tadds %t[%slot], %t[%slot], 1
    set_flag v, mte3, %slot
    wait_flag v, mte3, %slot
    tstore x[%block, %i, 0], %t[%slot]
    set_flag mte3, mte2, %slot
.endfor
    wait_flag mte3, mte2, 0
    wait_flag mte3, mte2, 1
    syncall
    tload %t[0], x[0, 0, 0]
)",
                                           {});
  CHECK(mentions(result.err, "complete: 1 state, 1 outcome, no findings"));
}

TEST_CASE("explore: the shared examples") {
  const std::optional<std::string> folder = sharedPath("examples");
  if (!folder)
    return;
  const auto outcomesOf = [&](const std::string &name, const std::vector<std::string> &options) {
    std::vector<std::string> arguments = {"explore", name, "--json"};
    llvm::append_range(arguments, options);
    const CommandResult result = runPtovm(arguments, {}, *folder);
    CHECK(result.json().getBoolean("complete") == true);
    return std::pair(result.status, result.json().getArray("outcomes")->size());
  };
  using Expected = std::pair<int, size_t>;
  CHECK(outcomesOf("handoff.pto", {}) == Expected(0, 1));
  CHECK(outcomesOf("handoff.pto", {"-D", "FENCE=0"}) == Expected(1, 2));
  CHECK(outcomesOf("bypass_after_store.pto", {}) == Expected(0, 1));
  CHECK(outcomesOf("bypass_after_store.pto", {"-D", "STEPS=0"}) == Expected(1, 2));
  CHECK(outcomesOf("bypass_after_store.pto", {"-D", "STEPS=1"}) == Expected(1, 2));
  CHECK(outcomesOf("quant_matmul.pto", {}) == Expected(0, 1));
  CHECK(outcomesOf("ring_put.pto", {"--show", "twice@2"}) == Expected(0, 1));
}

} // namespace
} // namespace ptovm::test
