#include "interp/check/order/passing_sets.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <set>

namespace ptovm {
namespace {

/// Beyond this many distinct sums, any value between the least and the greatest counts as possible.
constexpr size_t maxDistinctSums = 256;

} // namespace

void PassingSets::require(SignalSeries series) {
  value_ = series.back().adds ? static_cast<int32_t>(value_ + series.sum()) : series.back().value;
  known_.join(series.back().release);
}

bool PassingSets::canReachFrom(int64_t start, const Writes &adds) const {
  int64_t least = start;
  int64_t greatest = start;
  std::set<int64_t> sums;
  if (condition_.comparison == Comparison::Eq && llvm::any_of(adds, [](SignalSeries series) {
        return std::abs(series.sum()) > std::ssize(series);
      }))
    sums.insert(start);
  for (const auto *series = adds.begin(); series != adds.end();) {
    // Each core gives some prefix of its adds.
    const std::set<int64_t> before = sums;
    int64_t sum = 0;
    int64_t low = 0;
    int64_t high = 0;
    for (const CoreId core = series->front().landing.core;
         series != adds.end() && series->front().landing.core == core; ++series) {
      int64_t partial = sum;
      for (const SignalWrite &add : series->writes()) {
        if (sums.empty())
          break;
        partial += add.value;
        for (const int64_t earlier : before)
          sums.insert(earlier + partial);
        if (sums.size() > maxDistinctSums)
          sums.clear();
      }
      sum += series->sum();
      low = std::min(low, sum);
      high = std::max(high, sum);
    }
    least += low;
    greatest += high;
  }
  if (condition_.comparison != Comparison::Eq)
    return condition_.isMetBy(least) || condition_.isMetBy(greatest);
  return sums.empty() ? least <= condition_.value && condition_.value <= greatest
                      : sums.contains(condition_.value);
}

bool PassingSets::canPassAfter(SignalSeries sets, const Writes &adds) const {
  if (adds.empty()) {
    const SignalSeries reaching =
        sets.dropWhile([&](const SignalWrite &set) { return set.value < condition_.value; });
    return condition_.isMetBy(sets.front().value) || condition_.isMetBy(sets.back().value) ||
           (!reaching.empty() && condition_.isMetBy(reaching.front().value));
  }
  return llvm::any_of(sets.writes(), [&](const SignalWrite &set) {
    Writes later;
    for (const SignalSeries series : adds)
      later.push_back(
          series.dropWhile([&](const SignalWrite &add) { return add.isLandedFor(set.release); }));
    llvm::erase_if(later, std::mem_fn(&SignalSeries::empty));
    return canReachFrom(set.value, later);
  });
}

bool PassingSets::canPassWithout(std::optional<Stamp> stamp) const {
  Writes adds;
  Writes sets;
  for (SignalSeries series : optional_) {
    if (stamp)
      series =
          series.takeWhile([&](const SignalWrite &write) { return !write.release.knows(*stamp); });
    if (!series.empty())
      (series.front().adds ? adds : sets).push_back(series);
  }
  return canReachFrom(value_, adds) ||
         llvm::any_of(sets, [&](SignalSeries series) { return canPassAfter(series, adds); });
}

Count PassingSets::provenPrefix(CoreId core, Lane lane, Count certain) const {
  const auto countOf = [&](const SignalWrite &write) {
    const CoreClock *clock = write.release.all().find(core);
    return clock ? clock->prefix(lane) : 0;
  };
  Count proven = certain;
  Count unproven = UINT64_MAX;
  const auto isProven = [&](Count count) {
    if (count > proven && count < unproven)
      (proves({core, lane, count}) ? proven : unproven) = count;
    return count <= proven;
  };
  // Both searches only narrow the bounds. The ends of the series go first, since they leave few of
  // the others in doubt.
  std::vector<Count> ends;
  for (const SignalSeries series : optional_)
    ends.push_back(countOf(series.back()));
  std::ranges::sort(ends);
  std::ignore = std::ranges::partition_point(ends, isProven);
  for (const SignalSeries series : optional_)
    series.takeWhile([&](const SignalWrite &write) { return isProven(countOf(write)); });
  return proven;
}

CoreClock PassingSets::commonOf(CoreId core, const CoreClock &bound,
                                const CoreClock &certain) const {
  CoreClock common;
  for (const Lane lane : IdRange(Lane{laneCount}))
    if (bound.prefix(lane) > certain.prefix(lane))
      common.raise(lane, provenPrefix(core, lane, certain.prefix(lane)));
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
  for (const SignalSeries series : optional_)
    bound.join(series.back().release.all());
  const CoreClock nothing;
  bound.forEach([&](CoreId core, const CoreClock &clock) {
    const CoreClock *certain =
        core == waiter.core ? &waiter.own : waiter.others.certain().find(core);
    if (!certain || !certain->covers(clock))
      gain.join(core, commonOf(core, clock, certain ? *certain : nothing));
  });
  // A prefix says nothing of a landing that only an island of some writers records.
  const auto isGained = [&](const SignalWrite &write) { return gain.knows(write.landing); };
  for (const SignalSeries series : optional_) {
    for (const SignalWrite &write : series.dropWhile(isGained).writes()) {
      const Stamp landing = write.landing;
      if (!gain.knows({landing.core, countingLaneOf(landing.lane), landing.count}) ||
          !proves(landing))
        break;
      CoreClock landed;
      landed.include(landing.lane, landing.count);
      gain.join(landing.core, landed);
    }
  }
  return gain;
}

} // namespace ptovm
