#include "interp/io/print_stream.h"
#include "interp/run/conclusion.h"
#include "interp/state/fault.h"
#include "tools/cli/assumption_report.h"
#include "tools/cli/prepared_run.h"
#include "tools/cli/run_recording.h"

namespace ptovm {
namespace {

class RunCommand final : public Command {
public:
  void declare(OptionList &options) override {
    flags_.declare(options);
    flags_.declareSingleRun(options);
    recording_.declare(options);
    options.number("--max-states",
                   "Has no effect here; a script may pass it to run and explore alike",
                   unusedMaxStates_, 1);
  }

  Verdict execute(Console &console) override {
    const PreparedRun prepared(flags_, console);
    recording_.checkFiles(prepared.guard());

    std::string printed;
    llvm::raw_string_ostream printedStream(printed);
    ProgressLine progress(console);
    const auto printLine = [&](llvm::StringRef line) {
      progress.clear();
      (console.json ? printedStream : console.out) << line << '\n';
    };
    const bool isKept = console.json || console.keepsOutput;
    PrintStream printer(printLine,
                        isKept ? flags_.program.assembly.limits.outputBytes : UINT64_MAX);
    std::vector<Observer *> observers = printer.observersFor(prepared.module());
    if (Observer *recorder = recording_.observer())
      observers.push_back(recorder);
    ViewWatch comparedViews = prepared.watchComparedFiles();
    if (comparedViews.hasWork())
      observers.push_back(&comparedViews);

    Simulation simulation(prepared.program(), prepared.options(), observers);
    recording_.follow(simulation);
    const Machine &machine = simulation.machine();
    simulation.run(observers, [&] {
      console.out.flush();
      progress.update([&] {
        return formatText("{}: {} instructions", machine.kernel().name, machine.instructionCount());
      });
      return true;
    });
    console.out.flush();
    Conclusion conclusion = concludeRun(
        simulation,
        {[&](const Machine &ended) { return prepared.compare(ended); },
         [&] { progress.update([] { return std::string("trying other schedules"); }); }});
    progress.clear();

    Diagnostics &findings = conclusion.findings;
    if (simulation.hasEnded())
      for (Diagnostic &misfit : comparedViews.findings()) {
        if (prepared.options().strict)
          misfit.severity = Severity::Error;
        findings.push_back(std::move(misfit));
      }
    flags_.addCommandsToRepeat(findings);
    prepared.requireUnchangedFiles();
    if (verdictOf(findings) == Verdict::Invalid)
      throw Refusal(std::move(findings), prepared.module().sources);
    std::vector<ShownValues> memory;
    try {
      memory = prepared.readShows(machine);
    } catch (const Fault &fault) { // The run did not grow a pointer parameter that far.
      findings.emplace_back(fault.code, "--show: " + fault.message);
    }
    OutputBatch files(console);
    prepared.saveOutputs(files, machine);
    recording_.saveFiles(console, files, machine, findings);
    prepared.requireUnchangedFiles(); // Showing, comparing and saving read them too.
    files.commit();

    const Verdict verdict = verdictOf(findings);
    if (console.json) {
      writeJsonReport(console, verdict, findings, prepared.module().sources,
                      [&](llvm::json::OStream &json) {
                        json.attribute("instructions", machine.instructionCount());
                        writeJsonAssumptions(json, conclusion.assumed);
                        writeJsonMemory(json, memory);
                        json.attribute("output", jsonText(printed));
                        recording_.writeJsonStatistics(json, machine);
                        if (const std::optional<std::string> command = commandToReproduce(findings))
                          json.attribute("reproduce", jsonText(*command));
                      });
      return verdict;
    }
    for (const ShownValues &shown : memory) {
      printShown(console.out, shown);
      console.out << '\n';
    }
    recording_.printStatistics(console, machine);
    printFindings(console, findings, prepared.module().sources);
    if (!console.quiet) {
      printAssumptions(console, conclusion.assumed);
      printSummary(console, machine, findings, prepared.expectationCount());
    }
    return verdict;
  }

private:
  std::optional<std::string> commandToReproduce(const Diagnostics &findings) const {
    if (!findings.empty() && !findings.front().reproduce.empty())
      return findings.front().reproduce;
    const ScheduleSpec &schedule = flags_.run.schedule;
    if (verdictOf(findings) != Verdict::Error || schedule.kind != ScheduleSpec::Kind::Seeded)
      return std::nullopt;
    return flags_.commandToRepeat({"--seed", std::to_string(schedule.seed)});
  }

  void printSummary(const Console &console, const Machine &machine, const Diagnostics &findings,
                    size_t expectations) const {
    const Verdict verdict = verdictOf(findings);
    const bool finished = machine.status() == Machine::Status::Finished;
    std::string line = formatText("{}: {}",
                                  verdict == Verdict::Ok ? "ok"
                                  : finished             ? "failed"
                                                         : "stopped",
                                  countOf(machine.instructionCount(), "instruction"));
    if (finished && expectations > 0)
      line += formatText(", {} checked", countOf(expectations, "expectation"));
    line +=
        ", " + (flags_.run.check || !findings.empty() ? countFindings(findings) : "checker off");
    if (!finished && !flags_.outputs.empty())
      line += "; no --out file was written";
    console.err << line << '\n';
    // A finding of another schedule has said so itself.
    if (const std::optional<std::string> command = commandToReproduce(findings);
        command && findings.front().reproduce.empty())
      console.err << "to reproduce: " << *command << '\n';
  }

  RunFlags flags_;
  RunRecording recording_;
  uint64_t unusedMaxStates_ = 0;
};

} // namespace

std::unique_ptr<Command> makeRunCommand() { return std::make_unique<RunCommand>(); }

} // namespace ptovm
