// `run`, and `profile`, which is a run that also reports its time.
#include "tools/cli/command.h"
#include "tools/report/run_report.h"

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
    std::string printed;
    llvm::raw_string_ostream printedStream(printed);
    const RunResult result = run(prepared, console, console.json ? printedStream : console.out);
    reportRun(console, result, printed);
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

  ProgramRequest program_;
  RunRequest request_;
  uint64_t unusedMaxStates_ = 0;
};

} // namespace

std::unique_ptr<Command> makeRunCommand() { return std::make_unique<RunCommand>(false); }

std::unique_ptr<Command> makeProfileCommand() { return std::make_unique<RunCommand>(true); }

} // namespace ptovm
