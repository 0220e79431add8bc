#include "tools/trim/proof/conflicts.h"

namespace ptovm::trim {

void TensorSet::include(const std::set<std::string> &names) {
  isEvery_ |= names.empty();
  names_.insert(names.begin(), names.end());
}

bool TensorSet::meets(const std::set<std::string> &names) const {
  return isEvery_ || (names.empty() && !names_.empty()) ||
         llvm::any_of(names, [&](const std::string &name) { return names_.contains(name); });
}

Conflicts::Conflicts(const StepGraph &graph, const AddressSources &sources, CoreKind core,
                     ModuleFacts &facts)
    : graph_(graph), facts_(facts) {
  std::map<std::pair<NodeId, const TensorRef *>, AddressSource> known;
  for (const StepGraph::PlacedStep &step : graph.steps) {
    std::vector<GmUse> &uses = gmUses_.emplace_back();
    facts.sharing.hasMeetings |= step.route >= Step::Route::Release;
    if (step.route == Step::Route::LeftOut)
      for (TensorSet *set : {&facts.sharing.written, &facts.sharing.signals})
        set->include({});
    for (const Use &use : step.uses) {
      if (use.space) {
        if (!hasSpace(core, *use.space))
          facts.sharing.spaces.insert(*use.space);
        continue;
      }
      const auto [source, isNew] = known.try_emplace({step.node, use.operand});
      if (isNew)
        source->second = sources.of(step.node, *use.operand);
      GmUse &gm =
          uses.emplace_back(GmUse{source->second, {facts.sites[step.instruction], use.writes}});
      gm.isAnywhere = gm.tensors.empty();
      // For other cores, an address that is loaded is taken to point where it did in the runs.
      if (const auto seen = facts.evidence.tensors.find(gm.side);
          seen != facts.evidence.tensors.end())
        gm.tensors.insert(seen->second.begin(), seen->second.end());
      share(step, gm);
    }
  }
}

void Conflicts::share(const StepGraph::PlacedStep &step, const GmUse &use) {
  Sharing &sharing = facts_.sharing;
  const Instruction &instruction = facts_.module.code[step.instruction];
  if (use.side.second && step.route != Step::Route::Clean) {
    sharing.written.include(use.tensors);
    (step.route == Step::Route::Cached ? sharing.storedThroughCache : sharing.writtenAroundCache)
        .include(use.tensors);
  }
  if (instruction.has(Trait::TestsSignal) || alwaysReadsSignal(instruction) ||
      !facts_.polls.of(step.instruction).empty()) {
    sharing.signals.include(use.tensors);
    sharing.hasMeetings = true;
  }
}

bool Conflicts::hasRunTwice(const GmUse &use) const {
  return facts_.evidence.at(use.side.first).mostRuns >= 2;
}

// The runs speak for other sizes only where both addresses are computed from the same things, and
// move on together.
Conflict Conflicts::between(const GmUse &earlier, const GmUse &later) const {
  const Evidence &evidence = facts_.evidence;
  TensorSet tensors;
  tensors.include(earlier.tensors);
  if (!(earlier.side.second || later.side.second) ||
      !(earlier.isAnywhere || later.isAnywhere || tensors.meets(later.tensors)))
    return Conflict::None;
  if (evidence.overlaps.contains({earlier.side, later.side}))
    return Conflict::Certain;
  const auto movesOn = [&](const GmUse &use) { return use.advances && hasRunTwice(use); };
  if (earlier.dependsOnData || later.dependsOnData || earlier.roots != later.roots)
    return Conflict::Possible;
  if (earlier.side == later.side)
    return movesOn(earlier) ? Conflict::None : Conflict::Possible;
  const auto distance = evidence.distances.find({earlier.side, later.side});
  const bool keepApart = distance != evidence.distances.end() && distance->second;
  const bool mayMeetLater = (!movesOn(earlier) || !movesOn(later)) &&
                            (evidence.overlaps.contains({later.side, earlier.side}) ||
                             (!earlier.roots.empty() && (earlier.isInLoop || later.isInLoop)));
  return keepApart && !mayMeetLater ? Conflict::None : Conflict::Possible;
}

Conflict Conflicts::between(StepId earlier, StepId later) const {
  const Step &first = graph_.steps[earlier];
  const Step &second = graph_.steps[later];
  if (first.route == Step::Route::LeftOut || second.route == Step::Route::LeftOut)
    return Conflict::Possible;
  Conflict worst = Conflict::None;
  for (const Use &a : first.uses)
    for (const Use &b : second.uses)
      if (a.space && a.space == b.space && (a.writes || b.writes) && a.bytes.overlaps(b.bytes))
        worst = std::max(worst, std::max(a.bytes.end, b.bytes.end) == wholeBuffer.end
                                    ? Conflict::Possible
                                    : Conflict::Certain);
  for (const GmUse &a : gmUses_[earlier])
    for (const GmUse &b : gmUses_[later])
      worst = std::max(worst, between(a, b));
  const auto isWholeCache = [](const Step &step) {
    return step.route == Step::Route::Clean && step.uses.empty();
  };
  if ((isWholeCache(first) && reaches(later, sharing().storedThroughCache)) ||
      (isWholeCache(second) && !gmUses_[earlier].empty()))
    worst = std::max(worst, Conflict::Possible);
  return worst;
}

bool Conflicts::reaches(StepId step, const TensorSet &tensors) const {
  return llvm::any_of(gmUses_[step], [&](const GmUse &use) { return tensors.meets(use.tensors); });
}

bool Conflicts::isShared(StepId step) const {
  const Step &touch = graph_.steps[step];
  return touch.route >= Step::Route::Clean || reaches(step, sharing().written) ||
         llvm::any_of(touch.uses, [&](const Use &use) {
           return use.space && sharing().spaces.contains(*use.space);
         });
}

bool Conflicts::releases(StepId step) const {
  const Step::Route route = graph_.steps[step].route;
  return route == Step::Route::Release ||
         (route != Step::Route::Clean && llvm::any_of(gmUses_[step], [&](const GmUse &use) {
            return use.side.second && sharing().signals.meets(use.tensors);
          }));
}

bool Conflicts::acquires(StepId step) const {
  const StepGraph::PlacedStep &touch = graph_.steps[step];
  return touch.route == Step::Route::Acquire ||
         (!touch.uses.empty() && (alwaysReadsSignal(facts_.module.code[touch.instruction]) ||
                                  !facts_.polls.of(touch.instruction).empty()));
}

Evidence::Site Conflicts::evidenceOf(StepId step) const {
  return facts_.evidence.at(facts_.sites[graph_.steps[step].instruction]);
}

} // namespace ptovm::trim
