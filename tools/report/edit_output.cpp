#include "tools/report/edit_output.h"

#include "interp/io/files.h"
#include "interp/state/fault.h"
#include "tools/report/text_report.h"

namespace ptovm {

void EditOutput::declare(OptionList &options, llvm::StringRef help) {
  options.text("-o,--output", "FILE", help.str(), path_);
}

bool EditOutput::isInPlace(const Console &console) const {
  return wouldReplace(console.resolve(path_), console.resolve(program_.path));
}

void EditOutput::claim(const PreparedRun &original, const Console &console) const {
  OutputGuard guard = isInPlace(console) ? OutputGuard(console) : original.guard();
  guard.claim("-o", path_, OutputGuard::Content::Source);
}

void EditOutput::save(const EditedFiles &files, const Diagnostics &findings,
                      const Console &console) const {
  if (path_.empty() || verdictOf(findings) != Verdict::Ok)
    return;
  if (!files.changedHeaders.empty() && !isInPlace(console))
    throw Fault(Code::Input,
                formatText("the {} changes the header '{}', which -o cannot hold", command_,
                           files.changedHeaders.front().path),
                "give -o the program itself to change its headers in place too, or leave out -o "
                "and apply the diff with patch -p0");
  OutputBatch batch(console);
  batch.add(path_, [&](llvm::raw_ostream &out) { out << files.program.contents; });
  for (const EditedFile &header : files.changedHeaders)
    batch.add(header.path, [&](llvm::raw_ostream &out) { out << header.contents; });
  batch.commit();
}

std::string EditOutput::diffOf(const EditedFiles &files, const Console &console) const {
  return files.diff(path_.empty() ? program_.path : path_, console.folder);
}

void EditOutput::report(const Result &result, const Console &console,
                        llvm::function_ref<void(JsonObjectStream &)> members,
                        llvm::function_ref<void()> summarise) const {
  if (console.json) {
    writeJsonReport(console, verdictOf(result.findings), result.findings, result.sources,
                    [&](JsonObjectStream &report) {
                      members(report);
                      report.add("assumed", jsonOfAssumptions(result.assumed));
                    });
    return;
  }
  (path_ == "-" ? console.err : console.out) << diffOf(result.files, console);
  printFindings(console, result.findings, result.sources);
  if (!console.quiet) {
    printAssumptions(console, result.assumed);
    summarise();
  }
}

std::string EditOutput::describeHeaders(const EditedFiles &files) {
  std::string text;
  for (const EditedFile &header : files.changedHeaders)
    text += (text.empty() ? ", with changes to " : " and ") + header.path;
  return text;
}

std::string EditOutput::describeUnwritten() const {
  return path_.empty() ? "" : formatText("; '{}' was not written", path_);
}

std::string EditOutput::describeHowToWrite(const EditedFiles &files) const {
  return path_.empty() ? formatText("; -o {} writes the result",
                                    files.changedHeaders.empty() ? "FILE" : program_.path)
                       : "";
}

} // namespace ptovm
