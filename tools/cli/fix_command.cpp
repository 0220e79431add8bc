#include "assembler/builder/source_text.h"
#include "assembler/pto/translate.h"
#include "interp/io/files.h"
#include "interp/state/fault.h"
#include "isa/module/codec.h"
#include "isa/support/format.h"
#include "isa/support/saved_text.h"
#include "tools/cli/assumption_report.h"
#include "tools/cli/prepared_run.h"
#include "tools/fix/fix.h"
#include "tools/support/line_diff.h"

namespace ptovm {
namespace {

class FixCommand final : public Command {
public:
  void declare(OptionList &options) override {
    flags_.declare(options);
    options.text("-o,--output", "FILE", "Where the fixed program goes; without it, nothing changes",
                 output_);
  }

  Verdict execute(Console &console) override {
    const std::string contents = flags_.program.read(console);
    refuseWhatCannotBeFixed(contents);
    const PreparedRun original(flags_, console, flags_.program.load(console, contents));
    claimOutput(original, console);
    const SavedText saved = llvm::cantFail(SavedText::decode(contents));
    const FixResult result = fix(saved.text(), console);
    original.requireUnchangedFiles();

    const Verdict verdict = verdictOf(result.findings);
    if (verdict == Verdict::Ok && !output_.empty())
      console.save(output_, [&](llvm::raw_ostream &out) { out << saved.encode(result.text); });
    // `patch` matches the file's very bytes, marks included. UTF-16 is beyond it, and only shown.
    std::string diff = saved.isUtf16() ? diffLines(saved.text(), result.text)
                                       : diffLines(contents, saved.encode(result.text));
    if (!diff.empty())
      diff =
          diffHeader(flags_.program.path, output_.empty() ? flags_.program.path : output_) + diff;

    if (console.json) {
      writeJsonReport(console, verdict, result.findings, result.sources,
                      [&](llvm::json::OStream &json) {
                        json.attribute("inserted", result.addedLines);
                        json.attribute("diff", jsonText(diff));
                        writeJsonAssumptions(json, result.assumed);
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
  /// The result may replace the program, but nothing else that is read.
  void claimOutput(const PreparedRun &original, const Console &console) const {
    const bool isInPlace =
        wouldReplace(console.resolve(output_), console.resolve(flags_.program.path));
    OutputGuard guard = isInPlace ? OutputGuard(console) : original.guard();
    guard.claim("-o", output_, OutputGuard::Content::Program);
  }

  void refuseWhatCannotBeFixed(llvm::StringRef contents) const {
    if (!flags_.run.check)
      throw Fault(Code::Input, "fix follows the checker's advice, so it cannot take --no-check");
    if (!flags_.comparisons.empty() || !flags_.shows.empty())
      throw Fault(Code::Input, "fix takes neither --show nor --compare",
                  "give them to run, with the fixed program");
    if (isBytecode(contents))
      throw Fault(Code::Input,
                  formatText("'{}' is bytecode, and fix edits text", flags_.program.path),
                  "fix its source, or the assembly that disasm prints");
  }

  FixResult fix(llvm::StringRef text, const Console &console) const {
    llvm::raw_null_ostream nowhere;
    const Console silent{nowhere, nowhere, std::nullopt, console.folder};
    ProgressLine progress(console);

    FixRequest request{text, looksLikePtoIr(llvm::cantFail(decodeSource(text)))
                                 ? Dialect::PtoIr
                                 : Dialect::Assembly};
    request.load = [&](llvm::StringRef version) -> std::optional<Runnable> {
      try {
        const PreparedRun prepared(flags_, silent, flags_.program.load(silent, version));
        return Runnable{prepared.program(), prepared.options()};
      } catch (const Refusal &) {
        return std::nullopt;
      }
    };
    request.onProgress = [&](size_t added) {
      progress.update([&] { return countOf(added, "line") + " inserted"; });
    };
    return fixProgram(request);
  }

  std::string summaryOf(const FixResult &result) const {
    const std::string lines = countOf(result.addedLines, "line");
    const std::string unwritten =
        output_.empty() ? "" : formatText("; '{}' was not written", output_);
    const Verdict verdict = verdictOf(result.findings);
    if (verdict == Verdict::Limit)
      return "not fixed: a limit cut a run short" + unwritten;
    if (verdict != Verdict::Ok)
      return formatText(
          "not fixed: no insertion into this file can help with what is left ({}){}{}",
          countFindings(result.findings),
          result.addedLines > 0 ? "; the lines are numbered as after the diff" : "", unwritten);
    if (result.addedLines == 0)
      return "nothing to fix";
    if (output_.empty())
      return formatText("fixed by inserting {}; -o FILE writes the result", lines);
    return formatText("fixed by inserting {}", lines);
  }

  RunFlags flags_;
  std::string output_;
};

} // namespace

std::unique_ptr<Command> makeFixCommand() { return std::make_unique<FixCommand>(); }

} // namespace ptovm
