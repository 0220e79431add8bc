// The checker's data structures against plain models of them.
#include "interp/check/memory/region_log.h"
#include "interp/check/order/passing_sets.h"
#include "tests/unit/support/regions.h"

#include <doctest/doctest.h>

#include <set>

namespace ptovm::test {
namespace {

Region drawRowsOfBlocks(Random &random) {
  Region region{drawBelow(random, 600), 1 + drawBelow(random, 24), {}};
  for (int64_t level = drawBelow(random, 3); level > 0; --level)
    region.repeats.push_back({1 + drawBelow(random, 4), 32 * (1 + drawBelow(random, 4))});
  region.normalise();
  return region;
}

} // namespace

TEST_CASE("a clock tree knows exactly what was joined into it") {
  constexpr std::array cores{CoreId{0}, CoreId{7}, CoreId{8}, CoreId{600}, CoreId{4607}};
  constexpr Count counts = 20;
  Random random(1);
  std::array<ClockTree, 4> trees;
  std::array<std::set<std::pair<CoreId, Count>>, 4> models;
  for (int step = 0; step < 300; ++step) {
    const size_t target = random.below(trees.size());
    const size_t source = random.below(trees.size());
    if (step % 40 == 0) {
      trees[target] = {};
      models[target].clear();
    } else if (random.below(4) == 0) {
      trees[target].join(trees[source]);
      models[target].insert(models[source].begin(), models[source].end());
    } else {
      const CoreId core = cores[random.below(cores.size())];
      const Count last = 1 + random.below(counts);
      const bool isPrefix = random.below(8) == 0;
      CoreClock clock;
      if (isPrefix)
        clock.raise(Lane::Posted, last);
      else
        clock.include(Lane::Posted, last);
      trees[target].join(core, clock);
      for (Count count = isPrefix ? 1 : last; count <= last; ++count)
        models[target].emplace(core, count);
    }
    std::set<std::pair<CoreId, Count>> known;
    for (const CoreId core : cores)
      for (Count count = 1; count <= counts; ++count)
        if (trees[target].knows({core, Lane::Posted, count}))
          known.emplace(core, count);
    REQUIRE(known == models[target]);
    REQUIRE(trees[target].covers(trees[source]) ==
            std::ranges::includes(models[target], models[source]));
  }
}

TEST_CASE("a clock loses its oldest islands, knows that it has, and never invents an event") {
  CoreClock clock;
  for (Count count = 10; count <= 10000; count += 10)
    clock.include(Lane::Flushed, count);
  CHECK(clock.islands().size() < 200);
  CHECK(clock.knows(Lane::Flushed, 9990));
  CHECK_FALSE(clock.mayHaveLost(Lane::Flushed, 9995));
  for (Count count = 1; count <= 10000; ++count) {
    if (count % 10 == 0)
      REQUIRE((clock.knows(Lane::Flushed, count) || clock.mayHaveLost(Lane::Flushed, count)));
    else
      REQUIRE_FALSE(clock.knows(Lane::Flushed, count));
  }
}

TEST_CASE("a region log finds every record that overlaps") {
  Random random(2);
  RegionLog log;
  std::vector<std::set<int64_t>> records;
  for (uint32_t step = 0; step < 250; ++step) {
    const Region region = drawRowsOfBlocks(random);
    const std::set<int64_t> bytes = bytesIn(region);
    std::set<size_t> visited;
    log.sweep(region, [&](const RegionRecord &record) {
      const size_t index = indexOf(record.touch.instruction);
      visited.insert(index);
      if (encloses(region, record.region))
        REQUIRE(std::ranges::includes(bytes, records[index]));
      return false;
    });
    for (size_t index = 0; index < records.size(); ++index)
      if (std::ranges::any_of(bytes, [&](int64_t byte) { return records[index].contains(byte); }))
        REQUIRE(visited.contains(index));
    Touch touch;
    touch.instruction = CodeIndex{step};
    log.add(touch, region, {});
    records.push_back(bytes);
  }
}

TEST_CASE("a wait proves a sender exactly when no set without it passes") {
  Random random(3);
  for (int round = 0; round < 400; ++round) {
    std::vector<SignalWrite> writes(1 + random.below(5));
    const Condition condition{static_cast<Comparison>(random.below(6)),
                              static_cast<int32_t>(drawBelow(random, 9) - 2)};
    PassingSets sets(condition, 0, {});
    for (size_t sender = 0; sender < writes.size(); ++sender) {
      SignalWrite &write = writes[sender];
      write.landing = {static_cast<CoreId>(sender), Lane::Scalar, 1};
      write.adds = true;
      write.value = static_cast<int32_t>(drawBelow(random, 6) - 2);
      CoreClock clock;
      clock.raise(Lane::Scalar, 1);
      write.release.join(write.landing.core, clock);
      sets.offer(write);
    }
    std::optional<size_t> common;
    for (size_t subset = 0; subset < size_t{1} << writes.size(); ++subset) {
      int64_t sum = 0;
      for (size_t sender = 0; sender < writes.size(); ++sender)
        sum += (subset >> sender & 1) != 0 ? writes[sender].value : 0;
      if (condition.isMetBy(sum))
        common = common.value_or(subset) & subset;
    }
    REQUIRE(sets.canPass() == common.has_value());
    const Knowledge gain = sets.common({CoreId{9}, {}, {}});
    for (size_t sender = 0; common && sender < writes.size(); ++sender)
      REQUIRE(gain.knows(writes[sender].landing) == ((*common >> sender & 1) != 0));
  }
}

} // namespace ptovm::test
