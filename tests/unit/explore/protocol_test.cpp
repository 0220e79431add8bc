// One default run against the search without the checker, on generated protocols.
//
// PTOVM_PROTOCOL_CASES sets the number of programs, PTOVM_PROTOCOL_FIRST the first seed, and
// PTOVM_PROTOCOL_STATES the size of each search.
#include "interp/explore/explore.h"
#include "interp/explore/workers.h"
#include "interp/run/conclusion.h"
#include "isa/support/format.h"
#include "tests/unit/explore/protocols.h"
#include "tests/unit/explore/tally.h"
#include "tests/unit/support/environment.h"
#include "tests/unit/support/programs.h"

#include <doctest/doctest.h>
#include <llvm/Support/Threading.h>

namespace ptovm::test {
namespace {

enum class Truth : uint8_t { Correct, Faulty, Undecided };

/// By values alone. Where the search is too large, seeds can still show a fault.
Truth truthAbout(const std::shared_ptr<const Program> &program) {
  ExploreOptions options;
  options.shown = {{*program->module().findGlobal("out"), {}, std::nullopt}};
  options.run.check = false;
  options.maxStates = numberInEnvironment("PTOVM_PROTOCOL_STATES", 2000);
  std::optional<Outcome> usual;
  const auto goesWrong = [&](const Exploration &ends) {
    if (!usual && !ends.outcomes.empty())
      usual = ends.outcomes.front();
    return hasError(ends.findings) || llvm::any_of(ends.outcomes, [&](const Outcome &outcome) {
             return outcome.memory != usual->memory;
           });
  };
  // Unlike the search, a seed cannot run out of states, and most faults need only a few.
  if (goesWrong(sampleSchedules(program, options, {16})))
    return Truth::Faulty;
  const Exploration all = exploreEverySchedule(program, options);
  if (goesWrong(all) || (!all.complete && goesWrong(sampleSchedules(program, options, {64, 17}))))
    return Truth::Faulty;
  return all.complete ? Truth::Correct : Truth::Undecided;
}

TEST_CASE("protocols: a default run has an error exactly if some schedule goes wrong") {
  const uint64_t count = numberInEnvironment("PTOVM_PROTOCOL_CASES", 300);
  const uint64_t first = numberInEnvironment("PTOVM_PROTOCOL_FIRST", 1);
  Tally tally;
  Workers(llvm::hardware_concurrency().compute_thread_count()).run(count, [&](size_t index) {
    const Protocol protocol = generateProtocol(first + index);
    const std::shared_ptr<const Program> program = compileText(protocol.source);
    const Simulation run = runProgram(program);
    const bool showsAtOnce = hasError(run.findings());
    const Diagnostics findings = concludeRun(run).findings;
    const bool isOk = verdictOf(findings) == Verdict::Ok;
    const Truth truth = truthAbout(program);

    const bool isCorrect = truth == Truth::Correct || protocol.slip.empty();
    const std::string group = truth == Truth::Faulty    ? showsAtOnce ? "faulty, seen at once"
                                                                      : "faulty, seen when held back"
                              : truth == Truth::Correct ? "correct by the search"
                              : isCorrect               ? "correct by construction"
                              : isOk                    ? "undecided and ok"
                                                        : "undecided and reported";
    const bool fails = (truth == Truth::Faulty && !hasError(findings)) || (isCorrect && !isOk);
    tally.add(first + index, protocol.source, group,
              fails ? formatText("slip '{}', {}: '{}'", protocol.slip,
                                 isOk ? "missed" : "false alarm", errorCodesOf(findings))
                    : "");
  });
  tally.check({"faulty, seen at once", "faulty, seen when held back", "correct by the search"}, 25);
}

} // namespace
} // namespace ptovm::test
