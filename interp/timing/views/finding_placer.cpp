#include "interp/timing/views/finding_placer.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

/// A gather touches many ranges; a few are enough to tell its rounds apart.
constexpr size_t mostTouchedRanges = 8;

std::vector<LaneSpan> placeOnLanes(const Diagnostic &finding, Cycles time, const Trace &trace,
                                   const Machine &machine) {
  std::vector<LaneSpan> spots;
  for (const Site &site : finding.sites)
    for (const auto &[lane, stretches] : trace.stretches)
      if (const Actor actor = machine.actorOf(lane.core, lane.pipe);
          site.actor && std::tie(actor.rank, actor.core, actor.pipe) ==
                            std::tie(site.actor->rank, site.actor->core, site.actor->pipe))
        spots.push_back({lane, {time, time}});
  return spots;
}

} // namespace

bool isSameFinding(const Diagnostic &a, const Diagnostic &b) {
  return a.code == b.code &&
         std::ranges::equal(a.sites, b.sites, {}, &Site::location, &Site::location);
}

void StepEffect::touch(Buffer buffer, ByteRange bytes) {
  if (touched.size() < mostTouchedRanges)
    touched.emplace_back(buffer, bytes);
}

void FindingPlacer::noteEvent(Cycles now) {
  ++events_;
  if (checker_)
    metAt_.resize(checker_->findings().size(), {events_, now});
}

/// What the checker did not meet, such as a deadlock, belongs to the end of the run.
FindingPlacer::Moment FindingPlacer::whenMet(const Diagnostic &finding, const Trace &trace) const {
  if (checker_)
    for (const auto &[known, when] : llvm::zip(checker_->findings(), metAt_))
      if (isSameFinding(known, finding))
        return when;
  return {.time = trace.duration};
}

bool FindingPlacer::shareBytes(SliceId a, SliceId b) const {
  for (const auto &[buffer, bytes] : effects_[a].touched)
    for (const auto &[otherBuffer, otherBytes] : effects_[b].touched)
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
  for (SliceId id : IdRange(effects_.nextId())) {
    const Slice &slice = trace.slices[id];
    if (effects_[id].happened > when ||
        machine.module().code[slice.instruction].location != site.location)
      continue;
    const Actor actor = machine.actorOf(slice.lane.core, slice.lane.pipe);
    if (actor.rank == site.actor->rank && actor.core == site.actor->core)
      ranked.emplace_back(actor.pipe != site.actor->pipe, slice.kind == TimedStep::Kind::Issue,
                          StepEffect::never - effects_[id].happened, id);
  }
  llvm::sort(ranked);
  std::vector<SliceId> candidates;
  candidates.reserve(ranked.size());
  for (const auto &entry : ranked)
    candidates.push_back(std::get<SliceId>(entry));
  return candidates;
}

std::vector<LaneSpan> FindingPlacer::place(const Diagnostic &finding, const Trace &trace,
                                           const Machine &machine) const {
  const auto [when, time] = whenMet(finding, trace);
  // What was met outside the window must not be marked on an innocent round inside it.
  if (time < trace.window.from || time > trace.window.to)
    return {};
  if (!trace.hasSlices)
    return placeOnLanes(finding, time, trace, machine);
  std::vector<std::vector<SliceId>> sites;
  for (const Site &site : finding.sites)
    if (site.actor)
      if (auto candidates = findCandidates(site, when, trace, machine); !candidates.empty())
        sites.push_back(std::move(candidates));
  if (sites.empty())
    return {};

  // The newest end brought the finding to light. The others are the rounds that share its bytes.
  const auto newest = std::ranges::max_element(
      sites, {}, [&](const std::vector<SliceId> &site) { return effects_[site.front()].happened; });
  const SliceId trigger = newest->front();
  std::vector<SliceId> slices;
  for (auto site = sites.begin(); site != sites.end(); ++site) {
    const auto sharer =
        llvm::find_if(*site, [&](SliceId id) { return id != trigger && shareBytes(id, trigger); });
    const SliceId chosen = site == newest || sharer == site->end() ? site->front() : *sharer;
    if (!llvm::is_contained(slices, chosen))
      slices.push_back(chosen);
  }
  std::vector<LaneSpan> spots;
  spots.reserve(slices.size());
  for (SliceId id : slices)
    spots.push_back({trace.slices[id].lane, {trace.slices[id].start, trace.slices[id].end}});
  return spots;
}

} // namespace ptovm
