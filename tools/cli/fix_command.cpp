#include "interp/io/files.h"
#include "interp/state/fault.h"
#include "tools/cli/json_report.h"
#include "tools/cli/report.h"
#include "tools/fix/fix_file.h"
#include "tools/support/output_batch.h"

namespace ptovm {
namespace {

class FixCommand final : public Command {
public:
  void declare(OptionList &options) override {
    addProgramOptions(options, program_, request_, RunScope::Checks);
    options.named("PROGRAM").help = "C++, assembly or PTO IR; - is standard input";
    options.text("-o,--output", "FILE", "Where the fixed program goes; without it, nothing changes",
                 output_);
  }

  Verdict execute(Console &console) override {
    const std::string contents = readProgram(program_, console);
    const FileFixer fixer(program_, contents, request_, console);
    claimOutput(fixer.original(), console);
    const FixedFile result = fix(fixer, console);

    const Verdict verdict = verdictOf(result.findings);
    if (verdict == Verdict::Ok && !output_.empty())
      save(result, console);
    const std::string diff = result.diff(output_.empty() ? program_.path : output_, console.folder);
    if (console.json) {
      writeJsonReport(console, verdict, result.findings, result.sources,
                      [&](JsonObjectStream &report) {
                        report.add("inserted", result.addedLines);
                        report.add("removed", result.removedStatements);
                        report.add("diff", diff);
                        report.add("assumed", jsonOfAssumptions(result.assumed));
                      });
      return verdict;
    }
    (output_ == "-" ? console.err : console.out) << diff;
    printFindings(console, result.findings, result.sources);
    if (!console.quiet) {
      printAssumptions(console, result.assumed);
      console.err << summaryOf(result) << '\n';
    }
    return verdict;
  }

private:
  bool isInPlace(const Console &console) const {
    return wouldReplace(console.resolve(output_), console.resolve(program_.path));
  }

  void save(const FixedFile &result, const Console &console) const {
    if (!result.changedHeaders.empty() && !isInPlace(console))
      throw Fault(Code::Input,
                  formatText("the fix changes the header '{}', which -o cannot hold",
                             result.changedHeaders.front().path),
                  "give -o the program itself to change its headers in place too, or leave out -o "
                  "and apply the diff with patch -p0");
    OutputBatch batch(console);
    batch.add(output_, [&](llvm::raw_ostream &out) { out << result.program.contents; });
    for (const EditedFile &header : result.changedHeaders)
      batch.add(header.path, [&](llvm::raw_ostream &out) { out << header.contents; });
    batch.commit();
  }

  /// The result may replace the program, but nothing else that is read.
  void claimOutput(const PreparedRun &original, const Console &console) const {
    OutputGuard guard = isInPlace(console) ? OutputGuard(console) : original.guard();
    guard.claim("-o", output_, OutputGuard::Content::Source);
  }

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
    for (const auto &[position, header] : llvm::enumerate(result.changedHeaders))
      edits += (position == 0 ? ", with changes to " : " and ") + header.path;
    const std::string unwritten =
        output_.empty() ? "" : formatText("; '{}' was not written", output_);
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
    if (output_.empty())
      return formatText("fixed by {}; -o {} writes the result", edits,
                        result.changedHeaders.empty() ? "FILE" : program_.path);
    return formatText("fixed by {}", edits);
  }

  ProgramRequest program_;
  RunRequest request_;
  std::string output_;
};

} // namespace

std::unique_ptr<Command> makeFixCommand() { return std::make_unique<FixCommand>(); }

} // namespace ptovm
