#include "tools/fix/overlap/flag_plan.h"

#include "isa/analysis/free_flags.h"
#include "isa/module/rules/rule_context.h"
#include "isa/module/sync_steps.h"

#include <llvm/ADT/STLExtras.h>

#include <list>

namespace ptovm {
namespace {

class FlagPlanner {
public:
  FlagPlanner(const ProbeFacts &facts, SlotIds slotIds) : facts_(facts), slotIds_(slotIds) {}

  FlagPlans plan() && {
    for (const Conflict &conflict : facts_.run.conflicts)
      if (isOrdered(conflict) || addFlagFor(conflict))
        ordered_.push_back(&conflict);
    for (auto entry = entries_.begin(); entry != entries_.end();)
      entry = isAllOrderedWithout(&*entry) ? entries_.erase(entry) : std::next(entry);
    FlagPlans plans{numberFlags()};
    for (auto kept = entries_.begin(); kept != entries_.end(); ++kept)
      for (auto other = std::next(kept); other != entries_.end();)
        other = absorb(*kept, *other) ? entries_.erase(other) : std::next(other);
    plans.shared = numberFlags();
    return plans;
  }

private:
  struct Entry {
    PlannedFlag flag;
    std::vector<Releases> waits; ///< Its own wait comes first.
  };

  std::optional<Entry> entryFor(const PlannedFlag &flag) const {
    std::optional<Releases> releases = releasesOf(flag, facts_.run);
    if (!releases || !pairsUp(flag, facts_.graph))
      return std::nullopt;
    Entry entry{flag, {std::move(*releases)}};
    if (flag.enclosure)
      entry.waits.push_back(lastReleasesOf(flag, facts_.run));
    return entry;
  }

  /// A flag that stays open from one pass of a loop to the next must go by the conflict's own
  /// slots.
  bool suits(const PlannedFlag &flag, const Conflict &conflict) const {
    if (!flag.enclosure || flag.enclosure == facts_.graph.enclose(flag.wait))
      return true;
    return flag.slots ? llvm::is_contained(conflict.slotRegisters, flag.slots->reg)
                      : conflict.slotCount <= 1;
  }

  /// A wait that only happened to lie between the two accesses may not do so at another size.
  bool isOrdered(const Conflict &conflict, const Entry *without = nullptr) const {
    const SpotGraph &graph = facts_.graph;
    std::vector<const Releases *> reliable;
    for (const Entry &entry : entries_)
      for (const Releases &waits : entry.waits)
        if (&entry != without && (waits.spot != entry.flag.wait || suits(entry.flag, conflict)) &&
            (graph.alwaysPrecedes(waits.spot, conflict.later) ||
             (waits.to != conflict.to && graph.alwaysFollows(waits.spot, conflict.earlier))))
          reliable.push_back(&waits);
    return orders(reliable, conflict, &Conflict::Meeting::needed, facts_.run);
  }

  bool isAllOrderedWithout(const Entry *entry) const {
    return llvm::all_of(ordered_,
                        [&](const Conflict *conflict) { return isOrdered(*conflict, entry); });
  }

  /// Makes one flag do for both, if each of its waits is then held up by one more piece at most.
  bool absorb(Entry &kept, const Entry &other) {
    const auto kindOf = [](const PlannedFlag &flag) {
      return std::tie(flag.from, flag.to, flag.enclosure, flag.slots);
    };
    if (kindOf(kept.flag) != kindOf(other.flag))
      return false;
    uint64_t mostWaiting = needlessWaitingOf(kept.waits.front(), facts_.run) +
                           needlessWaitingOf(other.waits.front(), facts_.run);
    for (const std::vector<Releases::Release> &ofCore : kept.waits.front().ofCore)
      mostWaiting += ofCore.size();
    PlannedFlag flag = kept.flag;
    for (const SpotId wait : {kept.flag.wait, other.flag.wait})
      for (const SpotId set : {kept.flag.set, other.flag.set, wait}) {
        flag.set = set;
        flag.wait = wait;
        std::optional<Entry> joint = entryFor(flag);
        if (!joint || needlessWaitingOf(joint->waits.front(), facts_.run) > mostWaiting)
          continue;
        std::swap(kept, *joint);
        if (isAllOrderedWithout(&other))
          return true;
        std::swap(kept, *joint);
      }
    return false;
  }

  const std::vector<uint8_t> &freeIds(Pipe from, Pipe to) {
    const auto [ids, isNew] = freeIds_.try_emplace({from, to});
    const SyncStep set{.kind = SyncStep::Kind::SetFlag, .pipe = from, .to = to, .id = 0};
    if (isNew && !checkRules(facts_.module, *instructionOf(set, facts_.module)))
      ids->second = unnamedFlagIds(facts_.module, from, to);
    return ids->second;
  }

  bool addFlagFor(const Conflict &conflict) {
    const size_t ids = freeIds(conflict.from, conflict.to).size();
    std::optional<PlannedFlag> flag =
        ids == 0 ? std::nullopt
                 : findFlag(conflict, facts_, slotIds_ == SlotIds::Allowed ? ids : 1);
    if (!flag)
      return false;
    entries_.push_back(*entryFor(*flag));
    return true;
  }

  /// Ids that no other flag has are preferred to those of a flag that is in use elsewhere.
  std::optional<uint8_t> firstIdFor(const PlannedFlag &flag, llvm::ArrayRef<NumberedFlag> others) {
    const std::vector<uint8_t> &ids = freeIds(flag.from, flag.to);
    const llvm::BitVector inUse = *pairsUp(flag, facts_.graph);
    for (const bool mayShare : {false, true})
      for (const uint8_t first : ids) {
        const size_t end = first + flag.idCount();
        const auto clashes = [&](const NumberedFlag &other) {
          return other.from == flag.from && other.to == flag.to && other.firstId < end &&
                 first < other.firstId + other.idCount() &&
                 (!mayShare || pairsUp(other, facts_.graph)->anyCommon(inUse));
        };
        const auto free = llvm::count_if(ids, [&](uint8_t id) { return first <= id && id < end; });
        if (static_cast<size_t>(free) == flag.idCount() && llvm::none_of(others, clashes))
          return first;
      }
    return std::nullopt;
  }

  // Those that need ids in a row choose first.
  std::vector<NumberedFlag> numberFlags() {
    std::vector<NumberedFlag> numbered;
    for (const bool hasSlots : {true, false})
      for (const Entry &entry : entries_)
        if (entry.flag.slots.has_value() == hasSlots)
          if (const std::optional<uint8_t> id = firstIdFor(entry.flag, numbered))
            numbered.push_back({entry.flag, *id});
    return numbered;
  }

  const ProbeFacts &facts_;
  SlotIds slotIds_;
  std::map<std::pair<Pipe, Pipe>, std::vector<uint8_t>> freeIds_;
  std::list<Entry> entries_;
  std::vector<const Conflict *> ordered_;
};

} // namespace

FlagPlans planFlags(const ProbeFacts &facts, SlotIds slotIds) {
  return FlagPlanner(facts, slotIds).plan();
}

} // namespace ptovm
