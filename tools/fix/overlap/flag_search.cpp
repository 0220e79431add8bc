#include "tools/fix/overlap/flag_search.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

namespace ptovm {
namespace {

/// Of equally good flags the first is kept. So the waits are tried from the latest, the sets from
/// the earliest, and the kinds of flag from the plainest.
class FlagSearch {
public:
  FlagSearch(const Conflict &conflict, const ProbeFacts &facts)
      : conflict_(conflict), facts_(facts) {
    const Conflict::Meeting closest =
        std::ranges::min(conflict.meetings, {}, [](const Conflict::Meeting &meeting) {
          return meeting.visitsBeforeLater - meeting.visitsBeforeEarlier;
        });
    const auto between = llvm::ArrayRef(facts.run.cores[closest.core].visits)
                             .take_front(closest.visitsBeforeLater)
                             .drop_front(closest.visitsBeforeEarlier);
    for (const CoreHistory::Visit &visit : between)
      sets_.insert(visit.spot);
    for (const CoreHistory::Visit &visit : llvm::reverse(between))
      if (facts.graph.alwaysPrecedes(visit.spot, conflict.later))
        waits_.insert(visit.spot);
  }

  std::optional<PlannedFlag> run(size_t mostIds) && {
    using Meeting = Conflict::Meeting;
    for (const SpotId wait : waits_) {
      tryFlag({conflict_.from, conflict_.to, wait, wait}, &Meeting::needed);
      tryEachSet(wait, std::nullopt, std::nullopt, &Meeting::needed);
      const std::optional<Enclosure> outermost = outermostEnclosureOf(wait);
      if (outermost && conflict_.slotCount <= 1)
        tryEachSet(wait, outermost, std::nullopt, &Meeting::neededForLatest);
      else if (const auto slots = outermost ? slotsAt(wait, mostIds) : std::nullopt)
        tryEachSet(wait, outermost, slots, &Meeting::needed);
    }
    // Several buffers and one id. That relies on one round's buffer not being the next one's, which
    // an odd count of rounds can undo between two passes of the loop. So each pass starts afresh.
    for (const SpotId wait : waits_)
      if (const std::optional<Enclosure> enclosure = enclosureOf(wait))
        tryEachSet(wait, enclosure, std::nullopt, &Meeting::needed);
    return std::move(best_);
  }

private:
  bool isDone() const { return leastWaiting_ == 0; }

  std::optional<Enclosure> enclosureOf(SpotId spot) const {
    return isDone() ? std::nullopt : facts_.graph.enclose(spot);
  }

  std::optional<Enclosure> outermostEnclosureOf(SpotId spot) const {
    std::optional<Enclosure> outermost;
    for (auto next = enclosureOf(spot); next; next = enclosureOf(next->before))
      outermost = next;
    return outermost;
  }

  std::optional<PlannedFlag::Slots> slotsAt(SpotId wait, size_t mostIds) const {
    // If there are too few ids, several slots share each.
    size_t count = std::min(conflict_.slotCount, mostIds);
    while (count > 1 && conflict_.slotCount % count != 0)
      --count;
    if (count <= 1)
      return std::nullopt;
    const llvm::ArrayRef<CodeIndex> copies = facts_.graph.copiesOf(wait);
    for (const RegisterId reg : conflict_.slotRegisters) {
      const auto nameAt = [&](CodeIndex copy) {
        return facts_.spelling.variableAt(reg, copy, facts_.module);
      };
      const std::optional<std::string> name = nameAt(copies.front());
      if (!name || llvm::any_of(copies, [&](CodeIndex copy) { return nameAt(copy) != name; }))
        continue;
      PlannedFlag::Slots slots{reg, *name, static_cast<uint8_t>(count)};
      if (givesEachSlotAnId(slots, wait, conflict_, facts_.run))
        return slots;
    }
    return std::nullopt;
  }

  void tryEachSet(SpotId wait, std::optional<Enclosure> enclosure,
                  const std::optional<PlannedFlag::Slots> &slots,
                  uint32_t Conflict::Meeting::*needed) {
    for (const SpotId set : sets_)
      tryFlag({conflict_.from, conflict_.to, set, wait, enclosure, slots}, needed);
  }

  void tryFlag(PlannedFlag flag, uint32_t Conflict::Meeting::*needed) {
    if (isDone())
      return;
    const std::optional<Releases> releases = releasesOf(flag, facts_.run);
    if (!releases || !orders(&*releases, conflict_, needed, facts_.run))
      return;
    const uint64_t waiting = needlessWaitingOf(*releases, facts_.run);
    if (waiting >= leastWaiting_)
      return;
    if (pairsUp(flag, facts_.graph)) {
      best_ = std::move(flag);
      leastWaiting_ = waiting;
    }
  }

  const Conflict &conflict_;
  const ProbeFacts &facts_;
  llvm::SetVector<SpotId> sets_;
  llvm::SetVector<SpotId> waits_;
  std::optional<PlannedFlag> best_;
  uint64_t leastWaiting_ = UINT64_MAX;
};

} // namespace

std::optional<PlannedFlag> findFlag(const Conflict &conflict, const ProbeFacts &facts,
                                    size_t mostIds) {
  return FlagSearch(conflict, facts).run(mostIds);
}

} // namespace ptovm
