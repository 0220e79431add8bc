// What a comparison of a signal proves: the order common to every set of writes that satisfies it.
#pragma once

#include "interp/check/order/signal_write.h"
#include "isa/table/attributes.h"

namespace ptovm {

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

  /// These writes are in every set. They are given in the order of their last writes.
  void require(SignalSeries series);
  /// These are ordered neither before nor after the wait. They are given core by core, in order.
  void offer(SignalSeries series) { optional_.push_back(series); }

  bool canPass() const { return canPassWithout(std::nullopt); }
  /// Whether every set that passes is ordered after `stamp`.
  bool proves(Stamp stamp) const { return known_.knows(stamp) || !canPassWithout(stamp); }
  /// All that `proves` holds for and `waiter` does not know for certain.
  Knowledge common(const Clock &waiter) const;

private:
  using Writes = llvm::SmallVector<SignalSeries, 8>;

  bool canPassWithout(std::optional<Stamp> stamp) const;
  bool canPassAfter(SignalSeries sets, const Writes &adds) const;
  bool canReachFrom(int64_t start, const Writes &adds) const;
  /// The longest prefix of the lane that `proves` holds for, or that is `certain`.
  Count provenPrefix(CoreId core, Lane lane, Count certain) const;
  CoreClock commonOf(CoreId core, const CoreClock &bound, const CoreClock &certain) const;

  Condition condition_;
  int32_t value_;
  Knowledge known_;
  Writes optional_;
};

} // namespace ptovm
