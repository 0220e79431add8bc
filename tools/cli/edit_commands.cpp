// `fix` and `trim`, which each edit a program.
#include "isa/support/format.h"
#include "tools/cli/command.h"
#include "tools/report/edit_report.h"

namespace ptovm {
namespace {

struct EditWords {
  const char *command;
  const char *result; ///< Such as "fixed".
  const char *unit;   ///< What the progress line counts, and what became of it.
  const char *deed;
};

template <typename Editor>
class EditCommand final : public Command {
public:
  explicit EditCommand(EditWords words) : words_(words) {}

  void declare(OptionList &options) override {
    addProgramOptions(options, program_, request_, RunScope::Checks);
    options.named("PROGRAM").help = "C++, assembly or PTO IR; - is standard input";
    output_.declare(options, formatText("Where the {} program goes; without it, nothing changes",
                                        words_.result));
  }

  Verdict execute(Console &console) override {
    const std::string contents = readProgram(program_, console);
    const Editor editor(program_, contents, request_, console);
    output_.claim(editor.original(), console);
    const auto result = [&] {
      ProgressLine progress(console);
      return editor.edit([&](size_t count) {
        progress.update([&] { return countOf(count, words_.unit) + " " + words_.deed; });
      });
    }();
    output_.save(result, result.findings, console);
    reportEdit(console, output_, result);
    return verdictOf(result.findings);
  }

private:
  EditWords words_;
  ProgramRequest program_;
  RunRequest request_;
  EditOutput output_{words_.command, program_};
};

} // namespace

std::unique_ptr<Command> makeFixCommand() {
  return std::make_unique<EditCommand<FileFixer>>(EditWords{"fix", "fixed", "line", "inserted"});
}

std::unique_ptr<Command> makeTrimCommand() {
  return std::make_unique<EditCommand<FileTrimmer>>(
      EditWords{"trim", "trimmed", "statement", "removed"});
}

} // namespace ptovm
