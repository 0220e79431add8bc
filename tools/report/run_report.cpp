#include "tools/report/run_report.h"

#include "tools/report/json_report.h"
#include "tools/report/text_report.h"

namespace ptovm {
namespace {

void printSummaryOfRun(const Console &console, const RunResult &result) {
  const Machine &machine = result.machine();
  const Diagnostics &findings = result.findings;
  const bool finished = machine.status() == Machine::Status::Finished;
  std::string line = formatText("{}: {}",
                                result.verdict() == Verdict::Ok ? "ok"
                                : finished                      ? "failed"
                                                                : "stopped",
                                countOf(machine.instructionCount(), "instruction"));
  if (finished && result.expectationCount > 0)
    line += formatText(", {} checked", countOf(result.expectationCount, "expectation"));
  const bool isChecked = result.simulation.checker() != nullptr;
  line += ", " + (isChecked || !findings.empty() ? countFindings(findings) : "checker off");
  if (result.hasUnsavedOutputs)
    line += "; no --out file was written";
  console.err << line << '\n';
  // A finding of another schedule has said so itself.
  if (result.reproduce && findings.front().reproduce.empty())
    console.err << "to reproduce: " << *result.reproduce << '\n';
}

} // namespace

void reportRun(const Console &console, const RunResult &result, llvm::StringRef printed) {
  const Module &module = result.machine().module();
  if (console.json) {
    writeJsonReport(console, result.verdict(), result.findings, module.sources,
                    [&](JsonObjectStream &report) {
                      addJsonOfRun(report, result.machine(), result.assumed, result.shown, printed,
                                   result.recorded);
                      if (result.reproduce)
                        report.add("reproduce", *result.reproduce);
                    });
    return;
  }
  printShown(console.out, result.shown);
  printRecorded(console, result.recorded, module);
  printFindings(console, result.findings, module.sources);
  if (!console.quiet) {
    printAssumptions(console, result.assumed);
    printSummaryOfRun(console, result);
  }
}

} // namespace ptovm
