#include "tools/cli/edit_output.h"
#include "tools/cli/json_report.h"
#include "tools/cli/report.h"
#include "tools/trim/trim_file.h"

namespace ptovm {
namespace {

class TrimCommand final : public Command {
public:
  void declare(OptionList &options) override {
    addProgramOptions(options, program_, request_, RunScope::Checks);
    output_.declare(options, "Where the trimmed program goes; without it, nothing changes");
  }

  Verdict execute(Console &console) override {
    const std::string contents = readProgram(program_, console);
    const FileTrimmer trimmer(program_, contents, request_, console);
    output_.claim(trimmer.original(), console);
    const TrimmedFile result = trim(trimmer, console);
    return output_.deliver(
        {result, result.findings, result.sources, result.assumed}, console,
        [&](JsonObjectStream &report) { addMembers(report, result, console); },
        [&] {
          printLimits(console, result);
          console.err << summaryOf(result) << '\n';
        });
  }

private:
  static TrimmedFile trim(const FileTrimmer &trimmer, const Console &console) {
    ProgressLine progress(console);
    return trimmer.trim([&](size_t removed) {
      progress.update([&] { return countOf(removed, "statement") + " removed"; });
    });
  }

  void addMembers(JsonObjectStream &report, const TrimmedFile &result,
                  const Console &console) const {
    report.add("removed", result.removedStatements);
    report.add("narrowed", result.narrowedBarriers);
    report.add("inserted", result.addedLines);
    report.add("diff", output_.diffOf(result, console));
    report.add("cycles_before", result.cycles ? Json(result.cycles->before) : Json());
    report.add("cycles_after", result.cycles ? Json(result.cycles->after) : Json());
    report.add("checked", result.checked);
    Json kept = Json::array();
    for (const KeptStatement &statement : result.kept)
      kept.push_back(
          {{"file", statement.file}, {"line", statement.line}, {"reason", statement.reason}});
    report.add("kept", kept);
  }

  static void printLimits(const Console &console, const TrimmedFile &result) {
    constexpr size_t mostShown = 8;
    for (const KeptStatement &kept : llvm::ArrayRef(result.kept).take_front(mostShown))
      console.err << "kept: " << kept.file << (kept.line == 0 ? "" : formatText(":{}", kept.line))
                  << ": " << kept.reason << '\n';
    if (result.kept.size() > mostShown)
      console.err << formatText("kept: {} more, which --json lists\n",
                                result.kept.size() - mostShown);
    if (!result.checked.empty())
      console.err << "checked: " << llvm::join(result.checked, "; ") << '\n';
  }

  std::string summaryOf(const TrimmedFile &result) const {
    if (verdictOf(result.findings) == Verdict::Limit)
      return "not trimmed: a limit cut a run short" + output_.describeUnwritten();
    if (!result.cycles)
      return formatText("not trimmed: the program must run clean first, and has {}{}",
                        countFindings(result.findings), output_.describeUnwritten());
    if (result.removedStatements == 0)
      return formatText("nothing to trim; {} cycles", result.cycles->before);
    std::string edits;
    if (const size_t removed = result.removedStatements - result.narrowedBarriers; removed > 0)
      edits = "removing " + countOf(removed, "statement");
    if (result.narrowedBarriers > 0)
      edits += (edits.empty() ? "narrowing " : " and narrowing ") +
               countOf(result.narrowedBarriers, "barrier");
    return formatText("trimmed from {} to {} cycles by {}{}{}", result.cycles->before,
                      result.cycles->after, edits, EditOutput::describeHeaders(result),
                      output_.describeHowToWrite(result));
  }

  ProgramRequest program_;
  RunRequest request_;
  EditOutput output_{"trim", program_};
};

} // namespace

std::unique_ptr<Command> makeTrimCommand() { return std::make_unique<TrimCommand>(); }

} // namespace ptovm
