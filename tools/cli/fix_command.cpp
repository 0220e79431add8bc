#include "isa/support/format.h"
#include "tools/cli/command.h"
#include "tools/report/edit_report.h"

namespace ptovm {
namespace {

class FixCommand final : public Command {
public:
  void declare(OptionList &options) override {
    addProgramOptions(options, program_, request_, RunScope::Checks);
    options.named("PROGRAM").help = "C++, assembly or PTO IR; - is standard input";
    output_.declare(options, "Where the fixed program goes; without it, nothing changes");
  }

  Verdict execute(Console &console) override {
    const std::string contents = readProgram(program_, console);
    const FileFixer fixer(program_, contents, request_, console);
    output_.claim(fixer.original(), console);
    const FixedFile result = fix(fixer, console);
    output_.save(result, result.findings, console);
    reportEdit(console, output_, result);
    return verdictOf(result.findings);
  }

private:
  static FixedFile fix(const FileFixer &fixer, const Console &console) {
    ProgressLine progress(console);
    return fixer.fix([&](size_t added) {
      progress.update([&] { return countOf(added, "line") + " inserted"; });
    });
  }

  ProgramRequest program_;
  RunRequest request_;
  EditOutput output_{"fix", program_};
};

} // namespace

std::unique_ptr<Command> makeFixCommand() { return std::make_unique<FixCommand>(); }

} // namespace ptovm
