#include "tools/fix/overlap/planned_flag.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace ptovm {
namespace {

/// 0 if there is none, which is no later than any visit.
uint32_t lastVisitBefore(llvm::ArrayRef<uint32_t> visits, uint32_t end) {
  const uint32_t *next = llvm::lower_bound(visits, end);
  return next == visits.begin() ? 0 : next[-1];
}

/// The history may have been cut short between the two.
bool takeTurns(llvm::ArrayRef<uint32_t> firsts, llvm::ArrayRef<uint32_t> seconds) {
  if (firsts.size() != seconds.size() && firsts.size() != seconds.size() + 1)
    return false;
  for (size_t turn = 0; turn < seconds.size(); ++turn)
    if (firsts[turn] > seconds[turn] || (turn > 0 && seconds[turn - 1] >= firsts[turn]))
      return false;
  return true;
}

size_t idAt(const CoreHistory::Visit &visit, const PlannedFlag::Slots &slots, const ProbeRun &run) {
  const auto position = llvm::find(run.slotRegisters, slots.reg) - run.slotRegisters.begin();
  return visit.registers[static_cast<size_t>(position)] % slots.count;
}

std::vector<Releases::Release> releasesInLoop(const PlannedFlag &flag, const CoreHistory &core,
                                              const ProbeRun &run) {
  const llvm::ArrayRef<uint32_t> sets = core.visitsAt(flag.set);
  const llvm::ArrayRef<uint32_t> firstSets = core.visitsAt(flag.enclosure->before);
  std::vector<Releases::Release> releases;
  llvm::SmallVector<uint32_t> setOfId(flag.idCount());
  uint32_t latest = 0;
  for (const auto &[turn, wait] : llvm::enumerate(core.visitsAt(flag.wait))) {
    uint32_t &set = setOfId[flag.slots ? idAt(core.visits[wait], *flag.slots, run) : 0];
    latest = std::max({latest, set, lastVisitBefore(firstSets, wait)});
    releases.push_back({wait, latest});
    if (turn < sets.size())
      set = sets[turn];
  }
  return releases;
}

} // namespace

std::optional<llvm::BitVector> pairsUp(const PlannedFlag &flag, const SpotGraph &graph) {
  return flag.enclosure ? graph.pair(flag.wait, flag.set, flag.enclosure)
                        : graph.pair(flag.set, flag.wait, std::nullopt);
}

bool givesEachSlotAnId(const PlannedFlag::Slots &slots, SpotId wait, const Conflict &conflict,
                       const ProbeRun &run) {
  std::set<size_t> ids;
  for (const CoreHistory &core : run.cores)
    for (const uint32_t visit : core.visitsAt(wait))
      ids.insert(idAt(core.visits[visit], slots, run));
  return ids.size() == slots.count &&
         llvm::all_of(conflict.meetings, [&](const Conflict::Meeting &meeting) {
           const CoreHistory &core = run.cores[meeting.core];
           const auto idBefore = [&](uint32_t end) {
             return idAt(core.visits[lastVisitBefore(core.visitsAt(wait), end)], slots, run);
           };
           return idBefore(meeting.visitsBeforeEarlier) == idBefore(meeting.visitsBeforeLater);
         });
}

std::optional<uint32_t> Releases::setBefore(size_t core, uint32_t visit) const {
  const auto next = std::ranges::lower_bound(ofCore[core], visit, {}, &Release::wait);
  return next == ofCore[core].begin() ? std::nullopt : std::optional(next[-1].set);
}

std::optional<Releases> releasesOf(const PlannedFlag &flag, const ProbeRun &run) {
  Releases releases{flag.from, flag.to, flag.wait};
  for (const CoreHistory &core : run.cores) {
    const llvm::ArrayRef<uint32_t> sets = core.visitsAt(flag.set);
    const llvm::ArrayRef<uint32_t> waits = core.visitsAt(flag.wait);
    if (!(flag.enclosure ? takeTurns(waits, sets) : takeTurns(sets, waits)))
      return std::nullopt;
    std::vector<Releases::Release> &own = releases.ofCore.emplace_back();
    if (flag.enclosure)
      own = releasesInLoop(flag, core, run);
    else
      for (const auto &[wait, set] : llvm::zip(waits, sets))
        own.push_back({wait, set});
  }
  return releases;
}

Releases lastReleasesOf(const PlannedFlag &flag, const ProbeRun &run) {
  Releases releases{flag.from, flag.to, flag.enclosure->after};
  for (const CoreHistory &core : run.cores) {
    std::vector<Releases::Release> &own = releases.ofCore.emplace_back();
    for (const uint32_t wait : core.visitsAt(flag.enclosure->after))
      own.push_back({wait, lastVisitBefore(core.visitsAt(flag.set), wait)});
  }
  return releases;
}

// At one spot the sets come first, so a set passes on only the waits of earlier visits.
bool orders(llvm::ArrayRef<const Releases *> waits, const Conflict &conflict,
            uint32_t Conflict::Meeting::*needed, const ProbeRun &run) {
  return llvm::all_of(conflict.meetings, [&](const Conflict::Meeting &meeting) {
    // For each pipe, the visit up to which it precedes the later access.
    std::array<uint32_t, pipeCount> reached{};
    reached[indexOf(conflict.to)] = meeting.visitsBeforeLater;
    for (bool isNews = true; std::exchange(isNews, false);)
      for (const Releases *releases : waits) {
        // A wait on the scalar unit holds up all that is issued later.
        const uint32_t end =
            releases->to == Pipe::S ? std::ranges::max(reached) : reached[indexOf(releases->to)];
        const std::optional<uint32_t> set = releases->setBefore(meeting.core, end);
        if (!set || *set < meeting.visitsBeforeEarlier)
          continue;
        if (releases->from == conflict.from &&
            run.cores[meeting.core].visits[*set].issued[indexOf(conflict.from)] >= meeting.*needed)
          return true;
        if (uint32_t &known = reached[indexOf(releases->from)]; known < *set) {
          known = *set;
          isNews = true;
        }
      }
    return false;
  });
}

uint64_t needlessWaitingOf(const Releases &waits, const ProbeRun &run) {
  const size_t from = indexOf(waits.from);
  const size_t to = indexOf(waits.to);
  uint64_t needless = 0;
  for (const auto &[core, releases] : llvm::zip(run.cores, waits.ofCore))
    for (const auto &[wait, set] : releases) {
      const uint32_t next = core.visits[wait].issued[to];
      const uint32_t awaited = core.visits[set].issued[from];
      if (next < core.needs[to].size())
        needless += awaited - std::min(awaited, core.needs[to][next][from]);
    }
  return needless;
}

} // namespace ptovm
