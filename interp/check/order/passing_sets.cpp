#include "interp/check/order/passing_sets.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <set>

namespace ptovm {
namespace {

/// Beyond this many distinct sums, any value between the least and the greatest counts as possible.
constexpr size_t maxDistinctSums = 256;

} // namespace

void PassingSets::require(const SignalWrite &write) {
  value_ = write.appliedTo(value_);
  known_.join(write.release);
}

bool PassingSets::canReachFrom(int64_t start, Writes adds) const {
  std::ranges::sort(adds, {},
                    [](const SignalWrite *add) { return std::pair(add->landing.core, add); });
  int64_t least = start;
  int64_t greatest = start;
  std::set<int64_t> sums;
  if (condition_.comparison == Comparison::Eq &&
      llvm::any_of(adds, [](const SignalWrite *add) { return add->value > 1 || add->value < -1; }))
    sums.insert(start);
  for (const auto *add = adds.begin(); add != adds.end();) {
    // Each core gives some prefix of its adds.
    const std::set<int64_t> before = sums;
    int64_t sum = 0;
    int64_t low = 0;
    int64_t high = 0;
    for (const CoreId core = (*add)->landing.core;
         add != adds.end() && (*add)->landing.core == core; ++add) {
      sum += (*add)->value;
      low = std::min(low, sum);
      high = std::max(high, sum);
      for (const int64_t earlier : before)
        sums.insert(earlier + sum);
    }
    least += low;
    greatest += high;
    if (sums.size() > maxDistinctSums)
      sums.clear();
  }
  if (condition_.comparison != Comparison::Eq)
    return condition_.isMetBy(least) || condition_.isMetBy(greatest);
  return sums.empty() ? least <= condition_.value && condition_.value <= greatest
                      : sums.contains(condition_.value);
}

bool PassingSets::canPassWithout(std::optional<Stamp> stamp) const {
  Writes adds;
  Writes sets;
  for (const SignalWrite *write : optional_)
    if (!stamp || !write->release.knows(*stamp))
      (write->adds ? adds : sets).push_back(write);
  return canReachFrom(value_, adds) || llvm::any_of(sets, [&](const SignalWrite *set) {
           Writes later = adds;
           llvm::erase_if(later,
                          [&](const SignalWrite *add) { return add->isLandedFor(set->release); });
           return canReachFrom(set->value, std::move(later));
         });
}

CoreClock PassingSets::commonOf(CoreId core, const CoreClock &bound,
                                const CoreClock &certain) const {
  CoreClock common;
  std::vector<Count> counts;
  for (const Lane lane : IdRange(Lane{laneCount})) {
    if (bound.prefix(lane) <= certain.prefix(lane))
      continue;
    counts.clear();
    for (const SignalWrite *write : optional_)
      if (const CoreClock *clock = write->release.all().find(core))
        counts.push_back(clock->prefix(lane));
    std::ranges::sort(counts);
    counts.erase(std::unique(counts.begin(), counts.end()), counts.end());
    const auto unproven = std::ranges::partition_point(counts, [&](Count count) {
      return count <= certain.prefix(lane) || proves({core, lane, count});
    });
    if (unproven != counts.begin())
      common.raise(lane, unproven[-1]);
  }
  for (const CoreClock::Island &island : bound.islands())
    for (Count count = island.first; count <= island.last; ++count)
      if (!certain.knows(island.lane, count) && proves({core, island.lane, count}))
        common.include(island.lane, count);
  return common;
}

Knowledge PassingSets::common(const Clock &waiter) const {
  Knowledge gain = known_;
  if (condition_.isMetBy(value_))
    return gain;
  ClockTree bound;
  for (const SignalWrite *write : optional_)
    bound.join(write->release.all());
  const CoreClock nothing;
  bound.forEach([&](CoreId core, const CoreClock &clock) {
    const CoreClock *certain =
        core == waiter.core ? &waiter.own : waiter.others.certain().find(core);
    if (!certain || !certain->covers(clock))
      gain.join(core, commonOf(core, clock, certain ? *certain : nothing));
  });
  // A prefix says nothing of a landing that only an island of some writers records.
  for (const SignalWrite *write : optional_)
    if (gain.knows(
            {write->landing.core, countingLaneOf(write->landing.lane), write->landing.count}) &&
        !gain.knows(write->landing) && proves(write->landing)) {
      CoreClock landed;
      landed.include(write->landing.lane, write->landing.count);
      gain.join(write->landing.core, landed);
    }
  return gain;
}

} // namespace ptovm
