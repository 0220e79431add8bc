// A `CoreClock` for every core, as an immutable tree. Clocks that came from one barrier share their
// nodes, so thousands of cores cost little, and a join skips what is shared.
#pragma once

#include "interp/check/clock/core_clock.h"

#include <llvm/ADT/IntrusiveRefCntPtr.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <atomic>

namespace ptovm {

class ClockTree {
public:
  struct Node : llvm::ThreadSafeRefCountedBase<Node> {
    explicit Node(unsigned height);
    Node(const Node &) = delete;
    Node &operator=(const Node &) = delete;
    virtual ~Node() = default;

    /// Clocks mostly meet their own earlier selves, which a node then need not walk.
    bool isKnownToCover(const Node &other) const;
    void noteCovers(const Node &other) const;

    unsigned height; ///< 0 for the clock of one core.

  private:
    uint64_t serial_; ///< Unlike its address, it is never used again.
    mutable std::array<std::atomic<uint64_t>, 2> covered_{};
  };
  using NodeRef = llvm::IntrusiveRefCntPtr<const Node>;

  ClockTree() = default;

  bool empty() const { return !root_; }
  /// Null if nothing is known of the core.
  const CoreClock *find(CoreId core) const;
  bool knows(Stamp stamp) const {
    const CoreClock *clock = find(stamp.core);
    return clock && clock->knows(stamp.lane, stamp.count);
  }
  bool covers(const ClockTree &other) const;
  /// A quick test that may miss equal trees which were built apart.
  bool isSameAs(const ClockTree &other) const { return root_ == other.root_; }
  void forEach(llvm::function_ref<void(CoreId, const CoreClock &)> visit) const;

  void join(CoreId core, const CoreClock &clock);
  void join(const ClockTree &other);

private:
  NodeRef root_;
};

} // namespace ptovm
