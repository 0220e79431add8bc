#include "tools/cli/edit_output.h"
#include "tools/cli/json_report.h"
#include "tools/cli/report.h"
#include "tools/fix/fix_file.h"

namespace ptovm {
namespace {

class FixCommand final : public Command {
public:
  void declare(OptionList &options) override {
    addProgramOptions(options, program_, request_, RunScope::Checks);
    output_.declare(options, "Where the fixed program goes; without it, nothing changes");
  }

  Verdict execute(Console &console) override {
    const std::string contents = readProgram(program_, console);
    const FileFixer fixer(program_, contents, request_, console);
    output_.claim(fixer.original(), console);
    const FixedFile result = fix(fixer, console);
    return output_.deliver(
        {result, result.findings, result.sources, result.assumed}, console,
        [&](JsonObjectStream &report) {
          report.add("inserted", result.addedLines);
          report.add("removed", result.removedStatements);
          report.add("diff", output_.diffOf(result, console));
        },
        [&] { console.err << summaryOf(result) << '\n'; });
  }

private:
  static FixedFile fix(const FileFixer &fixer, const Console &console) {
    ProgressLine progress(console);
    return fixer.fix([&](size_t added) {
      progress.update([&] { return countOf(added, "line") + " inserted"; });
    });
  }

  std::string summaryOf(const FixedFile &result) const {
    std::string edits;
    if (result.addedLines > 0)
      edits = "inserting " + countOf(result.addedLines, "line");
    if (result.removedStatements > 0)
      edits += (edits.empty() ? "removing " : " and removing ") +
               countOf(result.removedStatements, "statement");
    edits += EditOutput::describeHeaders(result);
    const std::string unwritten = output_.describeUnwritten();
    const Verdict verdict = verdictOf(result.findings);
    if (verdict == Verdict::Limit)
      return "not fixed: a limit cut a run short" + unwritten;
    if (verdict != Verdict::Ok)
      return formatText(
          "not fixed: no insertion into this file can help with what is left ({}){}{}",
          countFindings(result.findings),
          edits.empty() ? "" : "; the lines are numbered as after the diff", unwritten);
    if (edits.empty())
      return "nothing to fix";
    return formatText("fixed by {}{}", edits, output_.describeHowToWrite(result));
  }

  ProgramRequest program_;
  RunRequest request_;
  EditOutput output_{"fix", program_};
};

} // namespace

std::unique_ptr<Command> makeFixCommand() { return std::make_unique<FixCommand>(); }

} // namespace ptovm
