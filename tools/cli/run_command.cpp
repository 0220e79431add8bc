// `run`, and `profile`, which is a run that also reports its time.
#include "tools/cli/json_report.h"
#include "tools/cli/report.h"
#include "tools/session/run.h"

namespace ptovm {
namespace {

class RunCommand final : public Command {
public:
  explicit RunCommand(bool profiles) { request_.wantsTimeReport = profiles; }

  void declare(OptionList &options) override {
    addProgramOptions(options, program_, request_, RunScope::SingleRun);
    options.number("--max-states",
                   "Has no effect here; a script may pass it to run and explore alike",
                   unusedMaxStates_, 1);
  }

  Verdict execute(Console &console) override {
    const PreparedRun prepared({program_, console}, request_, console);
    const SourceMap &sources = prepared.module().sources;
    std::string printed;
    llvm::raw_string_ostream printedStream(printed);
    const RunResult result = run(prepared, console, console.json ? printedStream : console.out);

    if (!console.json)
      printShown(console.out, result.shown);
    printRecorded(console, result.recorded, prepared.module());
    if (console.json) {
      writeJsonReport(console, result.verdict(), result.findings, sources,
                      [&](JsonObjectStream &report) {
                        addJsonOfRun(report, result.machine(), result.assumed, result.shown,
                                     printed, result.recorded);
                        if (result.reproduce)
                          report.add("reproduce", *result.reproduce);
                      });
      return result.verdict();
    }
    printFindings(console, result.findings, sources);
    if (!console.quiet) {
      printAssumptions(console, result.assumed);
      printSummary(console, result, prepared.expectationCount());
    }
    return result.verdict();
  }

private:
  static RunResult run(const PreparedRun &prepared, const Console &console,
                       llvm::raw_ostream &printed) {
    ProgressLine progress(console);
    const auto print = [&](llvm::StringRef line) {
      progress.clear();
      printed << line << '\n';
    };
    const auto showProgress = [&](const Machine *machine) {
      console.out.flush();
      progress.update([&] {
        return machine ? formatText("{}: {} instructions", machine->kernel().name,
                                    machine->instructionCount())
                       : "trying other schedules";
      });
    };
    return runPrepared(prepared, {print, showProgress});
  }

  void printSummary(const Console &console, const RunResult &result, size_t expectations) const {
    const Machine &machine = result.machine();
    const Diagnostics &findings = result.findings;
    const Verdict verdict = result.verdict();
    const bool finished = machine.status() == Machine::Status::Finished;
    std::string line = formatText("{}: {}",
                                  verdict == Verdict::Ok ? "ok"
                                  : finished             ? "failed"
                                                         : "stopped",
                                  countOf(machine.instructionCount(), "instruction"));
    if (finished && expectations > 0)
      line += formatText(", {} checked", countOf(expectations, "expectation"));
    line +=
        ", " + (request_.run.check || !findings.empty() ? countFindings(findings) : "checker off");
    if (!finished && !request_.outputs.empty())
      line += "; no --out file was written";
    console.err << line << '\n';
    // A finding of another schedule has said so itself.
    if (result.reproduce && findings.front().reproduce.empty())
      console.err << "to reproduce: " << *result.reproduce << '\n';
  }

  ProgramRequest program_;
  RunRequest request_;
  uint64_t unusedMaxStates_ = 0;
};

} // namespace

std::unique_ptr<Command> makeRunCommand() { return std::make_unique<RunCommand>(false); }

std::unique_ptr<Command> makeProfileCommand() { return std::make_unique<RunCommand>(true); }

} // namespace ptovm
