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
    log.sweep(region, CoreId{}, [&](const RegionRecord &record) {
      const size_t index = indexOf(record.touch.instruction);
      visited.insert(index);
      if (encloses(region, record.region))
        REQUIRE(std::ranges::includes(bytes, records[index]));
      return Meeting::Kept;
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

TEST_CASE("a record that speaks for its crowd hides only the other cores of that crowd") {
  RegionLog log;
  const Region region = Region::of({0, 200});
  for (const CoreId core : IdRange(CoreId{500}))
    for (const CodeIndex instruction : IdRange(CodeIndex{2}))
      log.add({.stamp = {core}, .instruction = instruction}, region, {});
  std::set<std::pair<CoreId, CodeIndex>> visited;
  log.sweep(region, CoreId{300}, [&](const RegionRecord &record) {
    visited.emplace(record.touch.core(), record.touch.instruction);
    return record.touch.instruction == CodeIndex{0} ? Meeting::SpeaksForCrowd : Meeting::Kept;
  });
  // All of the second instruction. Of the first: 32 cores, the visitor, and a speaker on each side.
  CHECK(visited.size() == 500 + 32 + 3);
  CHECK(visited.contains({CoreId{300}, CodeIndex{0}}));
}

TEST_CASE("a wait proves a write exactly when no set without it passes") {
  constexpr size_t senders = 3;
  Random random(3);
  for (int round = 0; round < 2000; ++round) {
    const Condition condition{static_cast<Comparison>(random.below(6)),
                              static_cast<int32_t>(drawBelow(random, 14) - 4)};
    std::vector<SignalWrite> writes;
    std::array<std::vector<uint64_t>, senders> numbers;
    std::array<std::vector<int64_t>, senders> sums;
    for (size_t sender = 0; sender < senders; ++sender) {
      const int32_t sign = random.below(3) == 0 ? -1 : 1;
      sums[sender] = {0};
      for (Count count = 1, last = 1 + random.below(5); count <= last; ++count) {
        numbers[sender].push_back(writes.size());
        SignalWrite &write = writes.emplace_back(
            SignalWrite{.landing = {static_cast<CoreId>(sender), Lane::Scalar, count},
                        .adds = true,
                        .value = sign * static_cast<int32_t>(1 + random.below(3)),
                        .sumBefore = sums[sender].back()});
        sums[sender].push_back(write.sumBefore + write.value);
        CoreClock clock;
        clock.raise(Lane::Scalar, count);
        write.release.join(write.landing.core, clock);
      }
    }
    PassingSets sets(condition, 0, {});
    for (const std::vector<uint64_t> &own : numbers)
      sets.offer({writes, 0, own});

    std::array<Count, senders> fewest{UINT64_MAX, UINT64_MAX, UINT64_MAX};
    for (Count a = 0; a < sums[0].size(); ++a)
      for (Count b = 0; b < sums[1].size(); ++b)
        for (Count c = 0; c < sums[2].size(); ++c)
          if (condition.isMetBy(sums[0][a] + sums[1][b] + sums[2][c]))
            fewest = {std::min(fewest[0], a), std::min(fewest[1], b), std::min(fewest[2], c)};
    REQUIRE(sets.canPass() == (fewest[0] != UINT64_MAX));
    if (!sets.canPass())
      continue;
    const Knowledge gain = sets.common({CoreId{9}, {}, {}});
    for (const SignalWrite &write : writes)
      REQUIRE(gain.knows(write.landing) ==
              (write.landing.count <= fewest[indexOf(write.landing.core)]));
  }
}

} // namespace ptovm::test
