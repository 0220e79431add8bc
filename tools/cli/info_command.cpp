#include "tools/cli/command.h"
#include "tools/report/info_report.h"

namespace ptovm {
namespace {

class InfoCommand final : public Command {
public:
  void declare(OptionList &options) override {
    addProgramOptions(options, program_);
    addArgumentOption(options, request_);
  }

  Verdict execute(Console &console) override {
    const LoadedProgram program(program_, console);
    reportInfo(console, program, describeEntries(program, request_.arguments));
    return Verdict::Ok;
  }

private:
  ProgramRequest program_;
  RunRequest request_;
};

} // namespace

std::unique_ptr<Command> makeInfoCommand() { return std::make_unique<InfoCommand>(); }

} // namespace ptovm
