#include "tools/report/edit_report.h"

#include "tools/report/text_report.h"

#include <llvm/ADT/StringExtras.h>

namespace ptovm {
namespace {

std::string summaryOfEdit(const EditOutput &output, const FixedFile &result) {
  std::string edits;
  if (result.addedLines > 0)
    edits = "inserting " + countOf(result.addedLines, "line");
  if (result.removedStatements > 0)
    edits += (edits.empty() ? "removing " : " and removing ") +
             countOf(result.removedStatements, "statement");
  edits += EditOutput::describeHeaders(result);
  const std::string unwritten = output.describeUnwritten();
  const Verdict verdict = verdictOf(result.findings);
  if (verdict == Verdict::Limit)
    return "not fixed: a limit cut a run short" + unwritten;
  if (verdict != Verdict::Ok)
    return formatText("not fixed: no insertion into this file can help with what is left ({}){}{}",
                      countFindings(result.findings),
                      edits.empty() ? "" : "; the lines are numbered as after the diff", unwritten);
  if (edits.empty())
    return "nothing to fix";
  return formatText("fixed by {}{}", edits, output.describeHowToWrite(result));
}

void addJsonOfTrim(JsonObjectStream &report, const EditOutput &output, const TrimmedFile &result,
                   const Console &console) {
  report.add("removed", result.removedStatements);
  report.add("narrowed", result.narrowedBarriers);
  report.add("inserted", result.addedLines);
  report.add("diff", output.diffOf(result, console));
  report.add("cycles_before", result.cycles ? Json(result.cycles->before) : Json());
  report.add("cycles_after", result.cycles ? Json(result.cycles->after) : Json());
  report.add("checked", result.checked);
  Json kept = Json::array();
  for (const KeptStatement &statement : result.kept)
    kept.push_back(
        {{"file", statement.file}, {"line", statement.line}, {"reason", statement.reason}});
  report.add("kept", kept);
}

void printLimitsOfTrim(const Console &console, const TrimmedFile &result) {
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

std::string summaryOfEdit(const EditOutput &output, const TrimmedFile &result) {
  if (verdictOf(result.findings) == Verdict::Limit)
    return "not trimmed: a limit cut a run short" + output.describeUnwritten();
  if (!result.cycles)
    return formatText("not trimmed: the program must run clean first, and has {}{}",
                      countFindings(result.findings), output.describeUnwritten());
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
                    output.describeHowToWrite(result));
}

} // namespace

void reportEdit(const Console &console, const EditOutput &output, const FixedFile &result) {
  output.report(
      {result, result.findings, result.sources, result.assumed}, console,
      [&](JsonObjectStream &report) {
        report.add("inserted", result.addedLines);
        report.add("removed", result.removedStatements);
        report.add("diff", output.diffOf(result, console));
      },
      [&] { console.err << summaryOfEdit(output, result) << '\n'; });
}

void reportEdit(const Console &console, const EditOutput &output, const TrimmedFile &result) {
  output.report(
      {result, result.findings, result.sources, result.assumed}, console,
      [&](JsonObjectStream &report) { addJsonOfTrim(report, output, result, console); },
      [&] {
        printLimitsOfTrim(console, result);
        console.err << summaryOfEdit(output, result) << '\n';
      });
}

} // namespace ptovm
