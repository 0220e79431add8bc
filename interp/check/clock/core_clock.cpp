#include "interp/check/clock/core_clock.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <tuple>

namespace ptovm {
namespace {

constexpr size_t maxIslandsInLane = 128;
/// A cached store that a `dsb` has followed is nearly always known to be in GM without its island.
constexpr size_t maxFencedIslands = 24;

bool startsBefore(const CoreClock::Island &a, const CoreClock::Island &b) {
  return std::tie(a.lane, a.first) < std::tie(b.lane, b.first);
}

} // namespace

bool CoreClock::holds(llvm::ArrayRef<Island> islands, const Island &wanted) {
  const Island *after = std::upper_bound(islands.begin(), islands.end(), wanted, startsBefore);
  return after != islands.begin() && after[-1].lane == wanted.lane && wanted.last <= after[-1].last;
}

bool CoreClock::covers(const CoreClock &other) const {
  // Counts stay below 2^63, so a borrow shows in the top bit, and the loop needs no branch.
  Count borrows = 0;
  for (size_t lane = 0; lane < laneCount; ++lane)
    borrows |= prefixes_[lane] - other.prefixes_[lane];
  const auto isCovered = [&](const Island &island) {
    return island.last <= prefix(island.lane) || holds(islands_, island) || holds(lost_, island);
  };
  return borrows >> 63 == 0 && std::ranges::all_of(other.islands_, isCovered) &&
         std::ranges::all_of(other.lost_, isCovered);
}

void CoreClock::include(const Island &island) {
  if (island.first <= prefix(island.lane) + 1)
    return raise(island.lane, island.last);
  islands_.insert(llvm::upper_bound(islands_, island, startsBefore), island);
  tidy();
}

void CoreClock::joinIslands(const CoreClock &other) {
  for (const Island &island : other.lost_)
    lose(island);
  std::vector<Island> both(islands_.size() + other.islands_.size());
  std::ranges::merge(islands_, other.islands_, both.begin(), startsBefore);
  islands_ = std::move(both);
  tidy();
}

void CoreClock::lose(const Island &island) {
  auto lost = std::ranges::lower_bound(lost_, island.lane, {}, &Island::lane);
  if (lost == lost_.end() || lost->lane != island.lane)
    lost = lost_.insert(lost, island);
  *lost = {island.lane, std::min(lost->first, island.first), std::max(lost->last, island.last)};
}

void CoreClock::tidy() {
  size_t kept = 0;
  std::array<size_t, laneCount> inLane{};
  for (const Island island : islands_) {
    Count &known = prefixes_[indexOf(island.lane)];
    size_t &count = inLane[indexOf(island.lane)];
    if (island.first <= known + 1) {
      known = std::max(known, island.last);
    } else if (count > 0 && island.first <= islands_[kept - 1].last + 1) {
      islands_[kept - 1].last = std::max(islands_[kept - 1].last, island.last);
    } else {
      islands_[kept++] = island;
      ++count;
    }
  }
  islands_.resize(kept);
  llvm::erase_if(islands_, [&](const Island &island) {
    const bool isFenced = island.lane == Lane::Flushed && island.last <= prefix(Lane::Posted);
    if (inLane[indexOf(island.lane)]-- <= (isFenced ? maxFencedIslands : maxIslandsInLane))
      return false;
    lose(island);
    return true;
  });
  llvm::erase_if(lost_, [&](const Island &lost) { return lost.last <= prefix(lost.lane); });
}

} // namespace ptovm
