// The machine and the checker test each other, and the full search tests the reduced one.
//
// PTOVM_PROPERTY_CASES sets the number of programs for each property, and PTOVM_PROPERTY_FIRST the
// first seed.
#include "interp/explore/explore.h"
#include "interp/explore/workers.h"
#include "interp/run/elements.h"
#include "isa/support/format.h"
#include "tests/unit/explore/generator.h"
#include "tests/unit/explore/tally.h"
#include "tests/unit/support/environment.h"
#include "tests/unit/support/programs.h"

#include <doctest/doctest.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Threading.h>

namespace ptovm::test {
namespace {

struct PropertyCase {
  std::string group;   ///< What kind of case it proved to be.
  std::string failure; ///< Empty if the property holds.
};

using Property = llvm::function_ref<PropertyCase(const std::shared_ptr<const Program> &, uint64_t)>;

void checkProperty(llvm::ArrayRef<ProgramKind> kinds, Care care, unsigned mostAccesses,
                   llvm::ArrayRef<llvm::StringRef> groups, Property property) {
  const uint64_t count = numberInEnvironment("PTOVM_PROPERTY_CASES", 300);
  const uint64_t first = numberInEnvironment("PTOVM_PROPERTY_FIRST", 1);
  Tally tally;
  Workers(llvm::hardware_concurrency().compute_thread_count()).run(count, [&](size_t index) {
    const uint64_t seed = first + index;
    const auto accesses = static_cast<unsigned>(2 + seed / kinds.size() % (mostAccesses - 1));
    const std::string source = generateProgram(kinds[seed % kinds.size()], care, seed, accesses);
    const PropertyCase result = property(compileText(source), seed);
    tally.add(seed, source, result.group, result.failure);
  });
  tally.check(groups, 10);
}

Exploration exploreForProperty(const std::shared_ptr<const Program> &program, bool check,
                               bool reduce, uint64_t maxStates) {
  ExploreOptions options;
  options.shown = everyGlobal(program->module());
  options.run.check = check;
  options.reduce = reduce;
  options.maxStates = maxStates;
  options.run.maxSteps = 10000;
  return exploreEverySchedule(program, options);
}

bool haveSameValues(const Outcome &a, const Outcome &b) {
  return a.fault == b.fault && a.memory == b.memory;
}

constexpr uint64_t propertyStates = 20000;

TEST_CASE("property: after a run with no error, every schedule ends in the same state") {
  checkProperty({ProgramKind::Scalar, ProgramKind::Piped, ProgramKind::Piped}, Care::Mixed, 8,
                {"clean", "with an error"}, [](const auto &program, uint64_t) -> PropertyCase {
                  if (hasError(runProgram(program).findings()))
                    return {"with an error", ""};
                  const Exploration all = exploreForProperty(program, false, true, propertyStates);
                  if (all.outcomes.size() != 1)
                    return {"clean", formatText("no error, but {} outcomes", all.outcomes.size())};
                  return {all.complete ? "clean" : "too large", ""};
                });
}

TEST_CASE("property: after an error in a scalar program, schedules end in different states") {
  checkProperty({ProgramKind::Scalar}, Care::Mixed, 5, {"clean", "with an error"},
                [](const auto &program, uint64_t) -> PropertyCase {
                  RunOptions options;
                  options.allowed = {Code::DroppedWrite};
                  const std::string codes = errorCodesOf(runProgram(program, options).findings());
                  if (codes.empty())
                    return {"clean", ""};
                  const Exploration all = exploreForProperty(program, false, true, propertyStates);
                  if (all.outcomes.size() > 1)
                    return {"with an error", ""};
                  return {"with an error", codes + ", but one outcome"};
                });
}

// The codes can differ a little, since a write that races may hide the older write that it covers.
TEST_CASE("property: the checker's verdict does not depend on the schedule") {
  checkProperty(
      {ProgramKind::Scalar, ProgramKind::Piped}, Care::Mixed, 8, {"clean", "with the same errors"},
      [](const auto &program, uint64_t seed) -> PropertyCase {
        const std::string eager = errorCodesOf(runProgram(program).findings());
        std::string group = eager.empty() ? "clean" : "with the same errors";
        for (const ScheduleSpec &schedule : {ScheduleSpec{ScheduleSpec::Kind::Lazy},
                                             ScheduleSpec{ScheduleSpec::Kind::Seeded, seed},
                                             ScheduleSpec{ScheduleSpec::Kind::Seeded, seed + 1}}) {
          const std::string other = errorCodesOf(runProgram(program, {schedule}).findings());
          if (other.empty() != eager.empty())
            return {group, formatText("'{}' under eager, but '{}' under --replay {}", eager, other,
                                      toReplayToken(schedule))};
          if (other != eager)
            group = "with errors whose codes vary";
        }
        return {group, ""};
      });
}

TEST_CASE("property: the reduced search finds the outcomes and the codes of the full one") {
  checkProperty(
      {ProgramKind::Scalar, ProgramKind::Piped, ProgramKind::Signalling}, Care::Low, 4,
      {"with one outcome", "with several outcomes"},
      [](const auto &program, uint64_t seed) -> PropertyCase {
        // Most of the time would go into hashing the checker.
        const bool check = seed % 4 == 0;
        const Exploration full = exploreForProperty(program, check, false, 300);
        const Exploration reduced = exploreForProperty(program, check, true, 1000);
        // Even a part of the full search must find nothing that the reduced one lacks.
        const std::string group = !full.complete              ? "compared in part"
                                  : full.outcomes.size() == 1 ? "with one outcome"
                                                              : "with several outcomes";
        if (!reduced.complete)
          return {"too large", full.complete ? "only the full search is complete" : ""};
        for (const Outcome &outcome : full.outcomes)
          if (llvm::none_of(reduced.outcomes,
                            [&](const Outcome &other) { return haveSameValues(outcome, other); }))
            return {group, "it misses the end of --replay " + toReplayToken(outcome.replay)};
        if (full.complete && full.outcomes.size() != reduced.outcomes.size())
          return {group, "it finds more outcomes than the full search"};
        if (full.complete && errorCodesOf(full.findings) != errorCodesOf(reduced.findings))
          return {group, formatText("it finds '{}' and not '{}'", errorCodesOf(reduced.findings),
                                    errorCodesOf(full.findings))};
        return {group, ""};
      });
}

TEST_CASE("property: the token of each outcome replays it") {
  checkProperty({ProgramKind::Scalar, ProgramKind::Piped, ProgramKind::Signalling}, Care::Low, 4,
                {"with several outcomes"}, [](const auto &program, uint64_t) -> PropertyCase {
                  const Exploration all = exploreForProperty(program, false, true, propertyStates);
                  const std::string group =
                      all.outcomes.size() > 1 ? "with several outcomes" : "with one outcome";
                  for (const Outcome &outcome : all.outcomes) {
                    const std::string token = toReplayToken(outcome.replay);
                    const Simulation run =
                        runProgram(program, {llvm::cantFail(parseReplayToken(token))});
                    Outcome replayed;
                    if (run.machine().status() != Machine::Status::Finished)
                      replayed.fault = run.findings().back().code;
                    for (const TensorRef &global : everyGlobal(program->module()))
                      replayed.memory.push_back(readElements(run.machine(), global));
                    if (!haveSameValues(outcome, replayed))
                      return {group, "another end follows --replay " + token};
                  }
                  return {group, ""};
                });
}

} // namespace
} // namespace ptovm::test
