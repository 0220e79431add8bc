// One access to memory, and the steps that make it complete for another.
#pragma once

#include "interp/check/clock/canon.h"
#include "interp/check/clock/party.h"
#include "isa/numeric/element_type.h"

namespace ptovm {

struct Touch {
  enum class Route : uint8_t {
    Cached,
    Bypass,
    PostedAdd,
    Atomic,
    Pipe, ///< Also `tgetval` and `tsetval`.
    PipeAdd,
    PipeMax,
    PipeMin,
  };
  enum class Role : uint8_t {
    Read,
    Write,
    SignalRead,
    StuckPoll, ///< A cached signal read whose loop never refreshes the line.
  };

  /// In its pipe's lane, or in the scalar lane if the scalar unit makes it.
  Stamp stamp;
  Count issued = 0;  ///< The scalar unit's epoch at its issue.
  Count cleaned = 0; ///< Of a cached store: the epoch of the `dcci` that followed, if one has.
  /// Of a store by one of a block's two vector cores: that block, the place and the bytes.
  uint64_t twinDigest = 0;
  CodeIndex instruction{};
  CodeIndex filledBy{}; ///< Of a cached access: the one that may have filled its line.
  CodeIndex cleanedBy{};
  std::optional<TileId> tile;
  Route route = Route::Pipe;
  Role role = Role::Read;
  ElementType type{};
  bool inner = false;

  CoreId core() const { return stamp.core; }
  Pipe pipe() const { return pipeOf(stamp.lane); }
  Party party() const { return {core(), pipe(), instruction}; }
  bool writes() const { return role == Role::Write; }
  bool isOnPipe() const { return route >= Route::Pipe; }
  bool isPipeAtomic() const { return route >= Route::PipeAdd; }
  bool isCachedStore() const { return route == Route::Cached && writes(); }
  /// Whether `other` is the same instruction doing the same on the same core.
  bool repeats(const Touch &other) const {
    return instruction == other.instruction && core() == other.core() &&
           stamp.lane == other.stamp.lane && route == other.route && role == other.role;
  }

  void describe(Canon &canon) const;
};

/// The steps between two accesses, in the order in which a finding names the first that is missing.
enum class Gap : uint8_t {
  None,
  Order,       ///< Of execution.
  Clean,       ///< The writer's `dcci`.
  Fence,       ///< Its `dsb`.
  RemoteFence, ///< The `dsb` that shows a DMA write to other ranks.
  Refresh,     ///< The `dcci` of the core that comes second.
};

/// What `earlier` lacks to be complete for a core of its own rank that knows this much of its core.
Gap gapBefore(const Touch &earlier, const CoreClock *known);

inline Gap gapBefore(const Touch &earlier, const Clock &clock) {
  return gapBefore(earlier, clock.find(earlier.core()));
}
/// Whether `clock` may once have known what would close the gap.
bool mayHaveLostStep(const Touch &earlier, Gap gap, const Clock &clock);

} // namespace ptovm
