#include "interp/check/core_clock.h"

#include <algorithm>
#include <tuple>

namespace ptovm {
namespace {

/// Beyond this many in a lane the two oldest are bridged. That can hide a hazard on the operations
/// between them, but never invents one, and it keeps memory flat.
constexpr size_t maxIslandsInLane = 24;

} // namespace

bool CoreClock::holdsIsland(const Island &island) const {
  return std::ranges::any_of(islands_, [&](const Island &own) {
    return own.lane == island.lane && own.first <= island.first && island.last <= own.last;
  });
}

bool CoreClock::covers(const CoreClock &other) const {
  // Counts stay below 2^63, so a borrow shows in the top bit, and the loop needs no branch.
  Count borrows = 0;
  for (size_t lane = 0; lane < laneCount; ++lane)
    borrows |= prefixes_[lane] - other.prefixes_[lane];
  return borrows >> 63 == 0 && std::ranges::all_of(other.islands_, [&](const Island &island) {
           return island.last <= prefix(island.lane) || holdsIsland(island);
         });
}

void CoreClock::include(Lane lane, Count count) {
  if (count <= prefix(lane) + 1)
    return raise(lane, count);
  islands_.push_back({lane, count, count});
  tidy();
}

void CoreClock::join(const CoreClock &other) {
  for (size_t lane = 0; lane < laneCount; ++lane)
    prefixes_[lane] = std::max(prefixes_[lane], other.prefixes_[lane]);
  if (islands_.empty() && other.islands_.empty())
    return;
  for (const Island &island : other.islands_)
    if (!holdsIsland(island))
      islands_.push_back(island);
  tidy();
}

void CoreClock::tidy() {
  std::ranges::sort(islands_, [](const Island &a, const Island &b) {
    return std::tie(a.lane, a.first) < std::tie(b.lane, b.first);
  });
  size_t kept = 0;
  size_t laneBegin = 0;
  for (const Island island : islands_) {
    Count &known = prefixes_[indexOf(island.lane)];
    const bool continuesLane = kept > 0 && islands_[kept - 1].lane == island.lane;
    if (island.first <= known + 1) {
      known = std::max(known, island.last);
    } else if (continuesLane && island.first <= islands_[kept - 1].last + 1) {
      islands_[kept - 1].last = std::max(islands_[kept - 1].last, island.last);
    } else {
      if (!continuesLane) {
        laneBegin = kept;
      } else if (kept - laneBegin == maxIslandsInLane) {
        islands_[laneBegin + 1].first = islands_[laneBegin].first;
        std::copy(&islands_[laneBegin + 1], &islands_[kept], &islands_[laneBegin]);
        --kept;
      }
      islands_[kept++] = island;
    }
  }
  islands_.truncate(kept);
}

} // namespace ptovm
