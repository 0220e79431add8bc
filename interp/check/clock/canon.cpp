#include "interp/check/clock/canon.h"

#include <algorithm>
#include <utility>

namespace ptovm {

void Canon::hash(Hasher &hasher, llvm::function_ref<void(Canon &)> describe) {
  Canon canon;
  describe(canon);
  for (LaneStamps &lanes : canon.stamps_) {
    for (std::vector<Count> &counts : lanes) {
      std::ranges::sort(counts);
      counts.erase(std::unique(counts.begin(), counts.end()), counts.end());
    }
  }
  canon.hasher_ = &hasher;
  describe(canon);
  hasher.add(canon.unorderedSum_);
}

uint32_t Canon::ordinalOf(CoreId core, Lane lane, Count count) const {
  if (indexOf(core) >= stamps_.size())
    return 0;
  const std::vector<Count> &counts = stamps_[indexOf(core)][indexOf(countingLaneOf(lane))];
  return static_cast<uint32_t>(std::ranges::upper_bound(counts, count) - counts.begin());
}

void Canon::stamp(Stamp stamp) {
  if (hasher_)
    return add(stamp.core, stamp.lane, ordinalOf(stamp.core, stamp.lane, stamp.count));
  stamps_.resize(std::max(stamps_.size(), indexOf(stamp.core) + 1));
  stamps_[indexOf(stamp.core)][indexOf(countingLaneOf(stamp.lane))].push_back(stamp.count);
}

void Canon::signal(const SignalId &signal) {
  if (const auto *count = std::get_if<SetCount>(&signal))
    add('x', count->sender, count->mode, count->id);
  else
    add('s', std::get<GmAddress>(signal));
}

void Canon::coreClock(CoreId core, const CoreClock &clock) {
  llvm::ArrayRef<CoreClock::Island> islands = clock.islands();
  for (const Lane lane : IdRange(Lane{laneCount})) {
    // The known stamps as runs of ordinals, with runs that no stamp separates made one.
    uint32_t begin = 0;
    uint32_t end = ordinalOf(core, lane, clock.prefix(lane));
    const auto emit = [&] {
      if (begin != end)
        add(true, core, lane, begin, end);
    };
    for (; !islands.empty() && islands.front().lane == lane; islands = islands.drop_front()) {
      if (const uint32_t next = ordinalOf(core, lane, islands.front().first - 1); next != end) {
        emit();
        begin = next;
      }
      end = ordinalOf(core, lane, islands.front().last);
    }
    emit();
  }
}

void Canon::tree(const ClockTree &tree, std::optional<CoreId> skipped) {
  if (!hasher_)
    return;
  tree.forEach([&](CoreId core, const CoreClock &clock) {
    if (core != skipped)
      coreClock(core, clock);
  });
  add(false);
}

void Canon::knowledgeBesides(const Knowledge &knowledge, std::optional<CoreId> skipped) {
  tree(knowledge.certain(), skipped);
  add(static_cast<uint8_t>(knowledge.assumptions().size()));
  for (const Assumption &assumption : knowledge.assumptions()) {
    tree(assumption.gain, skipped);
    add(assumption.waits.size());
    for (const WaitId &wait : assumption.waits) {
      stamp(wait.stamp);
      signal(wait.signal);
    }
  }
}

void Canon::clock(const Clock &clock) {
  if (hasher_)
    coreClock(clock.core, clock.own);
  knowledgeBesides(clock.others, clock.core);
}

void Canon::unordered(llvm::function_ref<void()> describe) {
  if (!hasher_)
    return describe();
  Hasher member;
  Hasher *const outer = std::exchange(hasher_, &member);
  const Digest others = std::exchange(unorderedSum_, {});
  describe();
  member.add(unorderedSum_);
  const Digest digest = member.finish();
  unorderedSum_ = {others.low + digest.low, others.high + digest.high};
  hasher_ = outer;
}

} // namespace ptovm
