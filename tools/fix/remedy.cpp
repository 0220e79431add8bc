#include "tools/fix/remedy.h"

#include "interp/check/report/advice.h"
#include "interp/check/report/free_flags.h"
#include "interp/check/report/places.h"
#include "isa/diag/main_file.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

using Plan = std::vector<Insertion>;

/// Steps that do all that these do, whatever the pipes and the registers are.
Plan broaden(Plan plan) {
  for (Insertion &insertion : plan) {
    SyncStep &step = insertion.step;
    if (step.kind == SyncStep::Kind::Handover || step.kind == SyncStep::Kind::PipeBarrier)
      step = drainStep;
    else if (step.kind == SyncStep::Kind::Dcci)
      step.model.reset();
  }
  return plan;
}

/// The advice itself, and before it each id in turn where it could not tell which is free, as when
/// registers hold them. A run then tells. Programs count their slots from 0, so the top goes first.
std::vector<Plan> narrowPlans(const Plan &advice, const Module &module) {
  std::vector<Plan> plans;
  const auto open = llvm::find_if(advice, [](const Insertion &insertion) {
    return insertion.step.kind == SyncStep::Kind::Handover && !insertion.step.id;
  });
  if (open != advice.end()) {
    const std::vector<uint8_t> ids = usableFlagIds(module, open->step.pipe, open->step.to);
    for (const uint8_t id : llvm::reverse(ids))
      plans.emplace_back(advice)[static_cast<size_t>(open - advice.begin())].step.id = id;
  }
  plans.push_back(advice);
  return plans;
}

/// The lines of the main file that an instruction comes from: the use of a macro before its body.
std::vector<LineId> anchorsOf(CodeIndex instruction, const Module &module, const Draft &draft) {
  std::vector<LineId> lines;
  for (const LocationId location : module.sources.chainFrom(module.code[instruction].location))
    if (isInMainFile(module.sources, location))
      lines.insert(lines.begin(), draft.lineAt(module.sources.locations[location].line));
  return lines;
}

Remedy remedyAt(size_t depth, const Plan &plan, const Module &module, const Draft &draft) {
  Remedy remedy;
  for (const Insertion &insertion : plan) {
    const std::vector<LineId> anchors = anchorsOf(insertion.anchor, module, draft);
    remedy.push_back({anchors[std::min(depth, anchors.size() - 1)], insertion.place,
                      spell(insertion.step, module, draft.dialect())});
  }
  return remedy;
}

/// A run has tried the lost half at just this line.
Remedy restorationOf(const Diagnostic &finding, const Module &module, const Draft &draft) {
  Remedy remedy;
  for (const Insertion &half : finding.insertions) {
    const LocationId line = lineBeside(module, half, finding.sites.front().location);
    remedy.push_back({draft.lineAt(module.sources.locations[line].line), half.place,
                      spell(half.step, module, draft.dialect())});
  }
  return remedy;
}

} // namespace

bool restoresHalf(const Diagnostic &finding) {
  return !finding.insertions.empty() &&
         (finding.code == Code::FlagMisuse || finding.code == Code::Deadlock);
}

std::vector<Remedy> remediesFor(const Diagnostic &finding, const Module &module, const Draft &draft,
                                bool onlyBroad) {
  if (restoresHalf(finding))
    return {restorationOf(finding, module, draft)};
  size_t depths = 0;
  for (const Insertion &insertion : finding.insertions)
    depths = std::max(depths, anchorsOf(insertion.anchor, module, draft).size());

  std::vector<Plan> plans;
  if (!onlyBroad)
    plans = narrowPlans(finding.insertions, module);
  plans.push_back(broaden(finding.insertions));

  std::vector<Remedy> remedies;
  for (const Plan &plan : plans)
    for (size_t depth = 0; depth < depths; ++depth)
      if (Remedy remedy = remedyAt(depth, plan, module, draft);
          !remedy.empty() && !llvm::is_contained(remedies, remedy))
        remedies.push_back(std::move(remedy));
  return remedies;
}

} // namespace ptovm
