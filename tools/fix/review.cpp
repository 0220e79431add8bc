#include "tools/fix/review.h"

#include "tools/session/run.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {

Review::Review(Draft text, const PreparedRun &prepared)
    : draft(std::move(text)), program(prepared.program()) {
  RunResult result = runPrepared(prepared, {.wantsOrigins = false});
  if (result.wasCancelled)
    throw Cancelled();
  findings = std::move(result.findings);
  assumed = std::move(result.assumed);
  // No command repeats a run of a text that is in no file.
  for (Diagnostic &finding : findings)
    finding.reproduce.clear();
}

FindingName Review::nameOf(const Diagnostic &finding) const {
  return identityOf(finding, [&](LocationId location) { return chainOf(location); });
}

AdviceName Review::adviceOf(const Diagnostic &finding) const {
  AdviceName advice;
  for (const Repair &repair : llvm::ArrayRef(finding.repairs).take_front(1))
    for (const auto &[place, anchor, step] : repair.insertions)
      advice.emplace_back(chainOf(program->module().code[anchor].location), step.kind, step.pipe,
                          step.to);
  return advice;
}

bool Review::blames(LineId first, bool excusesDeadlock) const {
  const SourceMap &sources = program->module().sources;
  const auto isAdded = [&](const Site &site) {
    return draft.holds(sources, site.location) &&
           draft.lineAt(sources.locations[site.location]) >= first;
  };
  return llvm::any_of(findings, [&](const Diagnostic &finding) {
    return llvm::is_contained({Code::FlagMisuse, Code::Deadlock, Code::OutOfBounds,
                               Code::Misaligned, Code::BadOperand},
                              finding.code) &&
           (!excusesDeadlock || finding.code != Code::Deadlock) &&
           llvm::any_of(finding.sites, isAdded);
  });
}

Diagnostic Review::withExcuse(Diagnostic finding) const {
  const Module &module = program->module();
  const auto isInMacro = [&](const Insertion &insertion) {
    return draft.spelling().macroAt(module.code[insertion.anchor].location, module).has_value();
  };
  if (!finding.repairs.empty() && llvm::any_of(finding.repairs.front().insertions, isInMacro))
    finding.help += "; fix does not edit macros";
  return finding;
}

LineChain Review::chainOf(LocationId innermost) const {
  const SourceMap &sources = program->module().sources;
  LineChain chain;
  for (const LocationId id : sources.chainFrom(innermost)) {
    const SourceLocation &location = sources.locations[id];
    chain.emplace_back(location.file, draft.holds(sources, id)
                                          ? static_cast<uint32_t>(draft.lineAt(location))
                                          : location.line);
  }
  return chain;
}

} // namespace ptovm
