#include "tools/fix/remedy.h"

#include "isa/analysis/free_flags.h"
#include "isa/analysis/places.h"
#include "isa/diag/own_file.h"
#include "isa/module/sync_steps.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

/// Steps that do all that these do, whatever the pipes and the registers are.
Repair broaden(Repair repair) {
  for (Insertion &insertion : repair.insertions) {
    SyncStep &step = insertion.step;
    if (step.kind == SyncStep::Kind::Handover || step.kind == SyncStep::Kind::PipeBarrier)
      step = drainStep;
    else if (step.kind == SyncStep::Kind::Dcci)
      step.model.reset();
  }
  return repair;
}

/// The advice itself, and before it each id in turn where it could not tell which is free, as when
/// registers hold them. A run then tells. Programs count their slots from 0, so the top goes first.
std::vector<Repair> narrowPlans(const Repair &advice, const Module &module) {
  std::vector<Repair> plans;
  const auto open = llvm::find_if(advice.insertions, [](const Insertion &insertion) {
    return insertion.step.kind == SyncStep::Kind::Handover && !insertion.step.id;
  });
  if (open != advice.insertions.end()) {
    const auto position = static_cast<size_t>(open - advice.insertions.begin());
    const std::vector<uint8_t> ids = usableFlagIds(module, open->step.pipe, open->step.to);
    for (const uint8_t id : llvm::reverse(ids))
      plans.emplace_back(advice).insertions[position].step.id = id;
  }
  plans.push_back(advice);
  return plans;
}

/// The user's own lines that an instruction comes from: the use of a macro before its body.
std::vector<LocationId> anchorsOf(CodeIndex instruction, const Module &module) {
  std::vector<LocationId> lines;
  for (const LocationId location : module.sources.chainFrom(module.code[instruction].location))
    if (isInOwnFile(module.sources, location))
      lines.insert(lines.begin(), location);
  return lines;
}

/// How many calls of C++ hold all the sites. Nothing beside such a call comes between them, and
/// each try costs a run of Clang.
size_t sharedCallsOf(const Diagnostic &finding, const Module &module) {
  if (!isFromCxx(module) || finding.sites.size() < 2)
    return 0;
  const SourceMap &sources = module.sources;
  const std::vector<LocationId> first = sources.chainFrom(finding.sites.front().location);
  return static_cast<size_t>(llvm::count_if(llvm::drop_begin(first), [&](LocationId call) {
    return llvm::all_of(finding.sites, [&](const Site &site) {
      return llvm::is_contained(sources.chainFrom(site.location), call);
    });
  }));
}

} // namespace

bool restoresHalf(const Diagnostic &finding) {
  return !finding.repairs.empty() &&
         (finding.code == Code::FlagMisuse || finding.code == Code::Deadlock);
}

bool ordersTwoPipes(const Diagnostic &finding) {
  if (finding.code != Code::PipeRace || finding.repairs.empty())
    return false;
  const std::vector<Insertion> &insertions = finding.repairs.front().insertions;
  return insertions.size() == 1 && (insertions.front().step.kind == SyncStep::Kind::Handover ||
                                    insertions.front().step == drainStep);
}

std::vector<Patch> remediesFor(const Diagnostic &finding, const Repair &repair,
                               const Module &module, const Draft &draft, bool onlyBroad) {
  std::vector<Patch> remedies;
  const auto offer = [&](const Repair &plan, LineChoice lineOf) {
    const std::optional<Patch> patch = patchFor(plan, module, draft, lineOf);
    if (!patch || llvm::is_contained(remedies, *patch))
      return;
    remedies.push_back(*patch);
    if (std::optional<Patch> inside = patch->insideLoops(draft))
      remedies.push_back(std::move(*inside));
  };
  if (restoresHalf(finding)) {
    // A run has tried the lost half at just this line.
    offer(repair, [&](const Insertion &half) {
      return lineBeside(module, half, finding.sites.front().location);
    });
    return remedies;
  }

  size_t depths = 1;
  for (const Insertion &insertion : repair.insertions)
    depths = std::max(depths, anchorsOf(insertion.anchor, module).size());
  std::vector<Repair> plans;
  if (!onlyBroad)
    plans = narrowPlans(repair, module);
  plans.push_back(broaden(repair));
  const size_t outermost = std::min(sharedCallsOf(finding, module), depths - 1);
  for (const Repair &plan : plans)
    for (size_t depth = outermost; depth < depths; ++depth)
      offer(plan, [&](const Insertion &insertion) {
        const std::vector<LocationId> anchors = anchorsOf(insertion.anchor, module);
        return anchors[std::min(depth, anchors.size() - 1)];
      });
  return remedies;
}

} // namespace ptovm
