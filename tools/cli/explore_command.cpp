#include "tools/cli/json_report.h"
#include "tools/cli/outcome_table.h"
#include "tools/cli/report.h"

#include <llvm/ADT/StringExtras.h>

namespace ptovm {
namespace {

class ExploreCommand final : public Command {
public:
  void declare(OptionList &options) override {
    addProgramOptions(options, program_, request_, RunScope::Results);
    addExploreOptions(options, search_);
  }

  Verdict execute(Console &console) override {
    const PreparedRun prepared({program_, console}, request_, console);
    const ExploreResult result = explore(prepared, console);
    const Verdict verdict = verdictOf(result.findings);
    const SourceMap &sources = prepared.module().sources;
    if (console.json) {
      writeJsonReport(console, verdict, result.findings, sources,
                      [&](JsonObjectStream &report) { addJson(report, result); });
      return verdict;
    }
    const OutcomeTable table(prepared.module(), result, request_.shows.empty());
    for (const Outcome &outcome : result.outcomes) {
      table.printRow(console.out, outcome);
      if (!console.quiet)
        console.out << "    " << commandToReplay(outcome) << '\n';
    }
    table.printFooter(console.out);
    printFindings(console, result.findings, sources);
    if (!console.quiet) {
      printAssumptions(console, result.assumed);
      console.err << summaryOf(result) << '\n';
    }
    return verdict;
  }

private:
  bool samples() const { return search_.runs > 0; }

  ExploreResult explore(const PreparedRun &prepared, const Console &console) const {
    ProgressLine progress(console);
    return explorePrepared(prepared, search_, [&](const ExploreProgress &now) {
      progress.update([&] {
        return formatText("{}, {} to try, {}, {}",
                          countOf(now.visited, samples() ? "run" : "state"), now.waiting,
                          countOf(now.outcomes, "outcome"), countOf(now.findings, "finding"));
      });
    });
  }

  std::string commandToReplay(const Outcome &outcome) const {
    if (outcome.replay.kind == ScheduleSpec::Kind::Seeded)
      return request_.commandToRepeat({"--seed", std::to_string(outcome.replay.seed)});
    return request_.commandToRepeat({"--replay", toReplayToken(outcome.replay)});
  }

  void addJson(JsonObjectStream &report, const ExploreResult &result) const {
    report.add("complete", result.complete);
    report.add("states", result.states);
    if (samples())
      report.add("runs", result.runs);
    report.add("assumed", jsonOfAssumptions(result.assumed));
    llvm::raw_ostream &list = report.begin("outcomes") << '[';
    llvm::ListSeparator comma(",");
    for (const Outcome &outcome : result.outcomes) {
      JsonObjectStream object(list << comma);
      object.add("end", endOf(outcome));
      addJsonMemory(object, result.memoryOf(outcome));
      object.add("replay", toReplayToken(outcome.replay));
      object.add("reproduce", commandToReplay(outcome));
    }
    list << ']';
  }

  std::string summaryOf(const Exploration &result) const {
    const bool checked = request_.run.check || !result.findings.empty();
    return formatText("{}: {}, {}, {}",
                      samples()         ? "sampled, not complete"
                      : result.complete ? "complete"
                                        : "incomplete",
                      samples() ? countOf(result.runs, "run") : countOf(result.states, "state"),
                      countOf(result.outcomes.size(), "outcome"),
                      checked ? countFindings(result.findings) : "checker off");
  }

  ProgramRequest program_;
  RunRequest request_;
  ExploreRequest search_;
};

} // namespace

std::unique_ptr<Command> makeExploreCommand() { return std::make_unique<ExploreCommand>(); }

} // namespace ptovm
