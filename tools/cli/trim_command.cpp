#include "isa/support/format.h"
#include "tools/cli/command.h"
#include "tools/report/edit_report.h"

namespace ptovm {
namespace {

class TrimCommand final : public Command {
public:
  void declare(OptionList &options) override {
    addProgramOptions(options, program_, request_, RunScope::Checks);
    options.named("PROGRAM").help = "C++, assembly or PTO IR; - is standard input";
    output_.declare(options, "Where the trimmed program goes; without it, nothing changes");
  }

  Verdict execute(Console &console) override {
    const std::string contents = readProgram(program_, console);
    const FileTrimmer trimmer(program_, contents, request_, console);
    output_.claim(trimmer.original(), console);
    const TrimmedFile result = trim(trimmer, console);
    output_.save(result, result.findings, console);
    reportEdit(console, output_, result);
    return verdictOf(result.findings);
  }

private:
  static TrimmedFile trim(const FileTrimmer &trimmer, const Console &console) {
    ProgressLine progress(console);
    return trimmer.trim([&](size_t removed) {
      progress.update([&] { return countOf(removed, "statement") + " removed"; });
    });
  }

  ProgramRequest program_;
  RunRequest request_;
  EditOutput output_{"trim", program_};
};

} // namespace

std::unique_ptr<Command> makeTrimCommand() { return std::make_unique<TrimCommand>(); }

} // namespace ptovm
