#include "interp/io/print_stream.h"
#include "interp/state/fault.h"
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
    progress.clear();

    Diagnostics findings = simulation.findings();
    std::vector<ShownValues> memory;
    try {
      memory = prepared.readShows(machine);
    } catch (const Fault &fault) { // The run did not grow a pointer parameter that far.
      findings.emplace_back(fault.code, "--show: " + fault.message);
    }
    llvm::append_range(findings, prepared.compare(machine));
    console.out.flush();
    OutputBatch files(console);
    prepared.saveOutputs(files, machine);
    recording_.saveFiles(console, files, machine, findings);
    files.commit();

    const Verdict verdict = verdictOf(findings);
    if (console.json) {
      writeJsonReport(console, verdict, findings, prepared.module().sources,
                      [&](llvm::json::OStream &json) {
                        json.attribute("instructions", machine.instructionCount());
                        writeJsonMemory(json, memory);
                        json.attribute("output", jsonText(printed));
                        recording_.writeJsonStatistics(json, machine);
                        if (const std::optional<std::string> command = commandToReproduce(verdict))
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
    if (!console.quiet)
      printSummary(console, machine, findings);
    return verdict;
  }

private:
  std::optional<std::string> commandToReproduce(Verdict verdict) const {
    const ScheduleSpec &schedule = flags_.run.schedule;
    if (verdict != Verdict::Error || schedule.kind != ScheduleSpec::Kind::Seeded)
      return std::nullopt;
    return flags_.commandToRepeat({"--seed", std::to_string(schedule.seed)});
  }

  void printSummary(const Console &console, const Machine &machine,
                    const Diagnostics &findings) const {
    const Verdict verdict = verdictOf(findings);
    const bool finished = machine.status() == Machine::Status::Finished;
    const size_t expectations = machine.module().expectations.size() + flags_.comparisons.size();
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
    if (const std::optional<std::string> command = commandToReproduce(verdict))
      console.err << "to reproduce: " << *command << '\n';
  }

  RunFlags flags_;
  RunRecording recording_;
  uint64_t unusedMaxStates_ = 0;
};

} // namespace

std::unique_ptr<Command> makeRunCommand() { return std::make_unique<RunCommand>(); }

} // namespace ptovm
