#include "interp/run/conclusion.h"

#include "interp/run/expectations.h"
#include "interp/run/waves.h"
#include "isa/support/format.h"

namespace ptovm {

Conclusion concludeRun(const Simulation &run, const RunHooks &hooks) {
  const Module &module = run.machine().module();
  Conclusion conclusion{run.findings(), run.assumptions()};
  Diagnostics &findings = conclusion.findings;
  if (verdictOf(findings) == Verdict::Invalid)
    return conclusion;
  if (hooks.judgeEnd)
    llvm::append_range(findings, hooks.judgeEnd(run.machine()));
  if (run.options().isReplay ||
      llvm::any_of(findings, [&](const Diagnostic &each) { return showsFault(module, each); }))
    return conclusion;

  AdverseOutcome adverse = tryAdverseSchedules(run, hooks);
  if (adverse.findings.empty())
    adverse.findings = findHangInWaves(run, hooks);
  const bool hasFault = !adverse.findings.empty();
  if (!hasFault)
    adverse.findings = std::move(adverse.warnings);
  std::erase_if(findings, [&](const Diagnostic &finding) {
    const ExpectedFinding *demand = unmetDemandOf(module, finding);
    return demand && std::ranges::count(adverse.findings, demand->code, &Diagnostic::code) > 0;
  });
  findings.insert(findings.begin(), adverse.findings.begin(), adverse.findings.end());
  if (hasFault)
    return conclusion;
  std::set<std::string> named;
  for (const CodeIndex poll : adverse.patientPolls) {
    const SourceLocation &place = module.sources.locations[module.code[poll].location];
    const std::string line = formatText("{}:{}", module.sources.files[place.file].path, place.line);
    if (named.insert(line).second)
      conclusion.assumed.push_back(
          {RunAssumption::Kind::NoTimeOut, line,
           formatText("the poll at {} gets its signal before it gives up", line)});
  }
  if (adverse.tried < adverse.wanted)
    conclusion.assumed.push_back(
        {RunAssumption::Kind::CoresAlike, "",
         formatText("{} of the {} cores that wait or signal were held back in turn, and the others "
                    "are taken to behave like them",
                    adverse.tried, adverse.wanted)});
  return conclusion;
}

} // namespace ptovm
