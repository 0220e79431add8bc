// The chain of steps that led to some moment of a timed run, as cycles summed under keys. Paths
// share their common past, and a stretch that only one of them holds is folded into sums. So memory
// follows the number of paths and of keys, and not the length of the run.
#pragma once

#include "interp/timing/costs/card_costs.h"

#include <llvm/ADT/DenseMap.h>

namespace ptovm {

class CriticalPath {
public:
  using Key = std::pair<uint64_t, int64_t>;
  using Sums = llvm::DenseMap<Key, Cycles>;

  CriticalPath() = default;
  CriticalPath(const CriticalPath &other) : last_(other.last_) {
    if (last_ != nullptr)
      ++last_->holders;
  }
  CriticalPath(CriticalPath &&other) noexcept : last_(std::exchange(other.last_, nullptr)) {}
  CriticalPath &operator=(CriticalPath other) noexcept {
    std::swap(last_, other.last_);
    return *this;
  }
  ~CriticalPath() {
    if (last_ != nullptr && --last_->holders == 0)
      destroy(last_);
  }

  /// Needs no memory of its own while no other path has the same end.
  void extend(Key key, Cycles cycles);
  Sums sums() const;

private:
  struct Link {
    Link *before = nullptr;
    uint32_t holders = 1; ///< Paths and later links.
    uint32_t linksUntilFold = 0;
    llvm::SmallVector<std::pair<Key, Cycles>, 4> recent;
    Sums older;

    void add(Key key, Cycles cycles);
  };

  static void destroy(Link *link);
  void fold();

  Link *last_ = nullptr;
};

} // namespace ptovm
