// What a comparison of a signal proves: the order common to every set of writes that satisfies it.
#pragma once

#include "interp/check/clock/clock.h"
#include "isa/table/attributes.h"

#include <vector>

namespace ptovm {

struct SignalWrite {
  Stamp landing; ///< Whoever knows this knows that the write is in GM.
  bool adds = false;
  int32_t value = 0;
  Knowledge release; ///< What its reader gains.

  // The rest is derived from the writes before it, in the order of this run.
  int32_t valueAfter = 0;
  uint64_t follows = 0; ///< It is ordered after this many of the signal's first writes.
  Knowledge cumulative; ///< Its release joined with all of theirs.

  int32_t appliedTo(int32_t before) const {
    return adds ? static_cast<int32_t>(static_cast<uint32_t>(before) + static_cast<uint32_t>(value))
                : value;
  }
  /// For a cached store, a later `dsb` of its core stands in for the `dcci` and `dsb`.
  std::optional<Stamp> fencing() const {
    if (landing.lane != Lane::Flushed)
      return std::nullopt;
    return Stamp{landing.core, Lane::Posted, landing.count};
  }
  template <typename AnyClock>
  bool isLandedFor(const AnyClock &clock) const {
    return clock.knows(landing) || (fencing() && clock.knows(*fencing()));
  }
};

struct Condition {
  Comparison comparison{};
  int32_t value = 0;

  bool isMetBy(int64_t signal) const { return holds<int64_t>(comparison, signal, value); }
};

/// The writes of one core land in order here. Order between cores is used only to leave writes out,
/// so the sets considered include all that are possible.
class PassingSets {
public:
  /// `value` and `known` are what the writes ordered before the wait give.
  PassingSets(Condition condition, int32_t value, Knowledge known)
      : condition_(condition), value_(value), known_(std::move(known)) {}

  /// Writes are added in the order of the run, from one array. This one is in every set.
  void require(const SignalWrite &write);
  /// This one is ordered neither before nor after the wait.
  void offer(const SignalWrite &write) { optional_.push_back(&write); }

  bool canPass() const { return canPassWithout(std::nullopt); }
  /// Whether every set that passes is ordered after `stamp`.
  bool proves(Stamp stamp) const { return known_.knows(stamp) || !canPassWithout(stamp); }
  /// All that `proves` holds for and `waiter` does not know for certain.
  Knowledge common(const Clock &waiter) const;

private:
  using Writes = llvm::SmallVector<const SignalWrite *, 16>;

  bool canPassWithout(std::optional<Stamp> stamp) const;
  bool canReachFrom(int64_t start, Writes adds) const;
  CoreClock commonOf(CoreId core, const CoreClock &bound, const CoreClock &certain) const;

  Condition condition_;
  int32_t value_;
  Knowledge known_;
  Writes optional_;
};

} // namespace ptovm
