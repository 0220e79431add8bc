// Happens-before: the events that some point of the run is ordered after.
#pragma once

#include "interp/check/clock/clock_tree.h"
#include "interp/state/pipe_op.h"

#include <memory>
#include <variant>

namespace ptovm {

/// The sets of one cross-core flag by one core, seen as a counter to which each adds one.
struct SetCount {
  CoreId sender{};
  CrossMode mode{};
  uint8_t id = 0;

  auto operator<=>(const SetCount &) const = default;
};

using SignalId = std::variant<GmAddress, SetCount>;

/// One element of a `twait` that passed, or one sender's share in a `wait_cross_core`.
struct WaitId {
  Stamp stamp;
  SignalId signal;

  bool operator==(const WaitId &) const = default;
};

/// What came only through some waits. A sender that turns up later may show that one of them could
/// have passed without it.
struct Assumption {
  ClockTree gain;
  llvm::SmallVector<WaitId, 2> waits;
};

/// Events of any cores, in the form that passes between them. Copies are cheap.
class Knowledge {
public:
  Knowledge() = default;
  explicit Knowledge(ClockTree tree) : all_(std::move(tree)) {}

  /// Includes what is only assumed.
  const ClockTree &all() const { return all_; }
  const ClockTree &certain() const { return doubts_ ? doubts_->certain : all_; }
  /// Oldest first. Only the latest few are kept apart. Older ones count as certain, and a sender
  /// that would have refuted one leaves its signal unsettled.
  llvm::ArrayRef<Assumption> assumptions() const {
    return doubts_ ? llvm::ArrayRef(doubts_->assumptions) : llvm::ArrayRef<Assumption>();
  }
  bool knows(Stamp stamp) const { return all_.knows(stamp); }

  void join(CoreId core, const CoreClock &clock);
  void join(const Knowledge &other) {
    if (!all_.isSameAs(other.all_) || doubts_ != other.doubts_)
      merge(other);
  }
  /// Takes the assumptions as certain if they are too many to pass on to other cores.
  Knowledge condensed() const;
  /// The same events, all of them resting on `wait`.
  Knowledge through(WaitId wait) const;

private:
  struct Doubts {
    ClockTree certain;
    llvm::SmallVector<Assumption, 0> assumptions;
  };

  void merge(const Knowledge &other);

  ClockTree all_;
  std::shared_ptr<const Doubts> doubts_; ///< Null if all is certain.
};

/// The knowledge of one part of a core: its scalar unit, a pipe, or one operation. The core's own
/// lanes change at every step, so they are kept inline.
struct Clock {
  CoreId core{};
  CoreClock own;
  Knowledge others;

  bool knows(Stamp stamp) const {
    return stamp.core == core ? own.knows(stamp.lane, stamp.count) : others.knows(stamp);
  }
  /// Null if nothing is known of that core.
  const CoreClock *find(CoreId which) const {
    return which == core ? &own : others.all().find(which);
  }
  /// `other` belongs to the same core.
  void join(const Clock &other) {
    own.join(other.own);
    others.join(other.others);
  }
  void learn(const Knowledge &knowledge) {
    if (const CoreClock *echo = knowledge.all().find(core))
      own.join(*echo);
    others.join(knowledge);
  }
  Knowledge published() const {
    Knowledge knowledge = others.condensed();
    knowledge.join(core, own);
    return knowledge;
  }
};

} // namespace ptovm
