#include "interp/timing/finding_placer.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

/// A gather touches many ranges; a few are enough to tell its rounds apart.
constexpr size_t mostTouchedRanges = 8;

} // namespace

bool isSameFinding(const Diagnostic &a, const Diagnostic &b) {
  return a.code == b.code &&
         std::ranges::equal(a.sites, b.sites, {}, &Site::location, &Site::location);
}

void FindingPlacer::beginEvent() {
  ++events_;
  if (checker_)
    metAt_.resize(checker_->findings().size(), events_);
}

FindingPlacer::SliceFacts &FindingPlacer::factsOf(SliceId slice) {
  if (!facts_.contains(slice))
    facts_.resize(indexOf(slice) + 1);
  return facts_[slice];
}

void FindingPlacer::noteTouched(SliceId slice, Buffer buffer, ByteRange bytes) {
  if (auto &touched = factsOf(slice).touched; touched.size() < mostTouchedRanges)
    touched.emplace_back(buffer, bytes);
}

uint64_t FindingPlacer::whenMet(const Diagnostic &finding) const {
  if (checker_)
    for (const auto &[known, when] : llvm::zip(checker_->findings(), metAt_))
      if (isSameFinding(known, finding))
        return when;
  return never;
}

bool FindingPlacer::shareBytes(SliceId a, SliceId b) const {
  for (const auto &[buffer, bytes] : facts_[a].touched)
    for (const auto &[otherBuffer, otherBytes] : facts_[b].touched)
      if (buffer == otherBuffer && bytes.overlaps(otherBytes))
        return true;
  return false;
}

/// The slices of the site's line and core that had happened by `when`, the likeliest first: on its
/// pipe, more than an issue, and the newest. Of those that never happened, the oldest is stuck.
std::vector<SliceId> FindingPlacer::findCandidates(const Site &site, uint64_t when,
                                                   const Trace &trace,
                                                   const Machine &machine) const {
  std::vector<std::tuple<bool, bool, uint64_t, SliceId>> ranked;
  for (SliceId id : IdRange(facts_.nextId())) {
    const Slice &slice = trace.slices[id];
    if (slice.kind == Slice::Kind::Join || facts_[id].happened > when ||
        machine.module().code[slice.instruction].location != site.location)
      continue;
    const Actor actor = machine.actorOf(slice.lane.core, slice.lane.pipe);
    if (actor.rank == site.actor->rank && actor.core == site.actor->core)
      ranked.emplace_back(actor.pipe != site.actor->pipe, slice.kind == Slice::Kind::Issue,
                          never - facts_[id].happened, id);
  }
  llvm::sort(ranked);
  std::vector<SliceId> candidates;
  candidates.reserve(ranked.size());
  for (const auto &entry : ranked)
    candidates.push_back(std::get<SliceId>(entry));
  return candidates;
}

std::vector<SliceId> FindingPlacer::place(const Diagnostic &finding, const Trace &trace,
                                          const Machine &machine) const {
  const uint64_t when = whenMet(finding);
  // What was met after a cut must not be marked on an innocent earlier round.
  if (trace.isCut && when == never)
    return {};
  std::vector<std::vector<SliceId>> sites;
  for (const Site &site : finding.sites)
    if (site.actor)
      if (auto candidates = findCandidates(site, when, trace, machine); !candidates.empty())
        sites.push_back(std::move(candidates));
  if (sites.empty())
    return {};

  // The newest end brought the finding to light. The others are the rounds that share its bytes.
  const auto newest = std::ranges::max_element(
      sites, {}, [&](const std::vector<SliceId> &site) { return facts_[site.front()].happened; });
  const SliceId trigger = newest->front();
  std::vector<SliceId> slices;
  for (auto site = sites.begin(); site != sites.end(); ++site) {
    const auto sharer =
        llvm::find_if(*site, [&](SliceId id) { return id != trigger && shareBytes(id, trigger); });
    const SliceId chosen = site == newest || sharer == site->end() ? site->front() : *sharer;
    if (!llvm::is_contained(slices, chosen))
      slices.push_back(chosen);
  }
  return slices;
}

} // namespace ptovm
