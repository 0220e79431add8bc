// What is known to have happened on one core.
#pragma once

#include "interp/state/address.h"

#include <llvm/ADT/ArrayRef.h>

#include <array>
#include <vector>

namespace ptovm {

/// A position in a lane, from 1. Each pipe counts its work. The scalar unit counts epochs: a new
/// one begins whenever it tells anyone how far it has come.
using Count = uint64_t;

/// One kind of progress of a core. The first lanes are the pipes, in the order of `Pipe`: this work
/// is complete.
enum class Lane : uint8_t {
  Scalar = pipeCount, ///< The scalar unit has issued this.
  Posted,             ///< What it posted has landed.
  Flushed,            ///< A signal read has seen this cached store in GM.
  Signalled,          ///< A flag from `s` follows this. Only the vendor's table cares.
  FencedMte3,         ///< This work was complete before a `dsb`, so other ranks see it.
  FencedFix,
  FencedV,
  FencedDma,
};
inline constexpr size_t laneCount = indexOf(Lane::FencedDma) + 1;

/// The pipes that write GM, in the order of their fenced lanes.
inline constexpr std::array fencedPipes{Pipe::MTE3, Pipe::FIX, Pipe::V, Pipe::Dma};

constexpr Lane laneOf(Pipe pipe) { return static_cast<Lane>(pipe); }
constexpr Pipe pipeOf(Lane lane) {
  return lane >= Lane::Scalar ? Pipe::S : static_cast<Pipe>(lane);
}

/// The lane that says whether other ranks see a pipe's writes; its own if it needs no fence.
constexpr Lane fencedLaneOf(Lane pipe) {
  for (size_t index = 0; index < fencedPipes.size(); ++index)
    if (laneOf(fencedPipes[index]) == pipe)
      return static_cast<Lane>(indexOf(Lane::FencedMte3) + index);
  return pipe;
}

/// The lane whose counts `lane` uses.
constexpr Lane countingLaneOf(Lane lane) {
  if (lane >= Lane::FencedMte3)
    return laneOf(fencedPipes[indexOf(lane) - indexOf(Lane::FencedMte3)]);
  return lane > Lane::Scalar ? Lane::Scalar : lane;
}

/// One event of one core.
struct Stamp {
  CoreId core{};
  Lane lane = Lane::Scalar;
  Count count = 0;

  bool operator==(const Stamp &) const = default;
};

/// A prefix of each lane, and islands beyond it: unit flags, chained matmuls and signal reads order
/// single operations without those before them. A lane with too many islands loses its oldest.
class CoreClock {
public:
  struct Island {
    Lane lane{};
    Count first = 0;
    Count last = 0;
  };

  Count prefix(Lane lane) const { return prefixes_[indexOf(lane)]; }
  Count epoch() const { return prefix(Lane::Scalar); }
  llvm::ArrayRef<Island> islands() const { return islands_; }
  bool knows(Lane lane, Count count) const {
    return count <= prefix(lane) || (!islands_.empty() && holds(islands_, {lane, count, count}));
  }
  /// Whether the event may have been known once, in an island that was lost.
  bool mayHaveLost(Lane lane, Count count) const { return holds(lost_, {lane, count, count}); }
  bool covers(const CoreClock &other) const;

  /// Learns every event of the lane up to `count`.
  void raise(Lane lane, Count count) {
    Count &known = prefixes_[indexOf(lane)];
    known = std::max(known, count);
    // The scalar lane, which rises at every step, has no islands.
    if (lane != Lane::Scalar && !islands_.empty())
      tidy();
  }
  /// Learns one event.
  void include(Lane lane, Count count) { include({lane, count, count}); }
  void include(const Island &island);
  void join(const CoreClock &other) {
#pragma GCC unroll 32
    for (size_t lane = 0; lane < laneCount; ++lane)
      prefixes_[lane] = std::max(prefixes_[lane], other.prefixes_[lane]);
    if (!islands_.empty() || !other.islands_.empty())
      joinIslands(other);
  }

private:
  static bool holds(llvm::ArrayRef<Island> islands, const Island &wanted);
  void joinIslands(const CoreClock &other);
  void lose(const Island &island);
  void tidy();

  std::array<Count, laneCount> prefixes_{};
  std::vector<Island> islands_; ///< Sorted, and touching neither a prefix nor each other.
  std::vector<Island> lost_;    ///< Sorted. For each lane, one around all that it has lost.
};

} // namespace ptovm
