#include "tools/report/explore_report.h"

#include "tools/report/json_report.h"
#include "tools/report/outcome_table.h"
#include "tools/report/text_report.h"

#include <llvm/ADT/StringExtras.h>

namespace ptovm {
namespace {

std::string commandToReplay(const RunRequest &request, const Outcome &outcome) {
  if (outcome.replay.kind == ScheduleSpec::Kind::Seeded)
    return request.commandToRepeat({"--seed", std::to_string(outcome.replay.seed)});
  return request.commandToRepeat({"--replay", toReplayToken(outcome.replay)});
}

void addJsonOfExploration(JsonObjectStream &report, const RunRequest &request,
                          const ExploreRequest &search, const ExploreResult &result) {
  report.add("complete", result.complete);
  report.add("states", result.states);
  if (search.samples())
    report.add("runs", result.runs);
  report.add("assumed", jsonOfAssumptions(result.assumed));
  llvm::raw_ostream &list = report.begin("outcomes") << '[';
  llvm::ListSeparator comma(",");
  for (const Outcome &outcome : result.outcomes) {
    JsonObjectStream object(list << comma);
    object.add("end", endOf(outcome));
    addJsonMemory(object, result.memoryOf(outcome));
    object.add("replay", toReplayToken(outcome.replay));
    object.add("reproduce", commandToReplay(request, outcome));
  }
  list << ']';
}

std::string summaryOfExploration(const RunRequest &request, const ExploreRequest &search,
                                 const Exploration &result) {
  const bool checked = request.run.check || !result.findings.empty();
  return formatText("{}: {}, {}, {}",
                    search.samples()  ? "sampled, not complete"
                    : result.complete ? "complete"
                                      : "incomplete",
                    search.samples() ? countOf(result.runs, "run")
                                     : countOf(result.states, "state"),
                    countOf(result.outcomes.size(), "outcome"),
                    checked ? countFindings(result.findings) : "checker off");
}

} // namespace

void reportExploration(const Console &console, const PreparedRun &prepared,
                       const ExploreRequest &search, const ExploreResult &result) {
  const RunRequest &request = prepared.request();
  const SourceMap &sources = prepared.module().sources;
  if (console.json)
    return writeJsonReport(
        console, verdictOf(result.findings), result.findings, sources,
        [&](JsonObjectStream &report) { addJsonOfExploration(report, request, search, result); });
  const OutcomeTable table(prepared.module(), result, request.shows.empty());
  for (const Outcome &outcome : result.outcomes) {
    table.printRow(console.out, outcome);
    if (!console.quiet)
      console.out << "    " << commandToReplay(request, outcome) << '\n';
  }
  table.printFooter(console.out);
  printFindings(console, result.findings, sources);
  if (!console.quiet) {
    printAssumptions(console, result.assumed);
    console.err << summaryOfExploration(request, search, result) << '\n';
  }
}

} // namespace ptovm
