#include "tools/report/text_report.h"

#include "interp/state/fault.h"
#include "isa/diag/refusal.h"
#include "isa/diag/render.h"
#include "tools/report/json_report.h"

#include <llvm/ADT/StringExtras.h>

namespace ptovm {

void printFindings(const Console &console, const Diagnostics &findings, const SourceMap &sources) {
  console.out.flush();
  console.err << renderToString(findings, sources, console.err.colors_enabled());
}

void reportOutcome(const Console &console, Verdict verdict, const Diagnostics &findings,
                   const SourceMap &sources) {
  if (console.json)
    writeJsonReport(console, verdict, findings, sources);
  else
    printFindings(console, findings, sources);
}

Verdict reportFailure(const Console &console, const std::exception_ptr &failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const Refusal &refusal) {
    reportOutcome(console, Verdict::Invalid, refusal.diagnostics, refusal.sources);
  } catch (const Fault &fault) {
    reportOutcome(console, Verdict::Invalid,
                  {Diagnostic(Code::Input, fault.message).withHelp(fault.help)}, {});
  } catch (const std::bad_alloc &) {
    reportOutcome(console, Verdict::Limit,
                  {Diagnostic(Code::Limit, "the host is out of memory")
                       .withHelp("'--limit memory=BYTES' stops a run before this happens")},
                  {});
    return Verdict::Limit;
  } catch (const std::system_error &error) { // Such as a thread that cannot be made.
    reportOutcome(console, Verdict::Invalid, {Diagnostic(Code::Input, error.what())}, {});
  }
  return Verdict::Invalid;
}

std::string countFindings(const Diagnostics &findings) {
  uint64_t errors = 0;
  uint64_t warnings = 0;
  uint64_t expected = 0;
  uint64_t folded = 0;
  for (const Diagnostic &finding : findings) {
    if (isFolded(finding, findings))
      ++folded;
    else if (finding.expected)
      ++expected;
    else
      ++(finding.isError() ? errors : warnings);
  }
  std::vector<std::string> parts;
  if (errors > 0)
    parts.push_back(countOf(errors, "error"));
  if (warnings > 0)
    parts.push_back(countOf(warnings, "warning"));
  if (expected > 0)
    parts.push_back(countOf(expected, "expected finding"));
  if (folded > 0)
    parts.push_back(countOf(folded, "consequence"));
  return parts.empty() ? "no findings" : llvm::join(parts, ", ");
}

void printAssumptions(const Console &console, const RunAssumptions &assumed) {
  for (const RunAssumption &assumption : assumed)
    console.err << formatText("assumed: {} [{}]\n", assumption.message, nameOf(assumption.kind));
}

void printRecorded(const Console &console, const Recorded &recorded, const Module &module) {
  if (recorded.statistics && !console.json)
    console.out << toText(*recorded.statistics);
  if (recorded.time && !console.json)
    console.out << toText(*recorded.time, module);
}

} // namespace ptovm
