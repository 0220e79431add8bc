// The steps of a run and what each depends on, from which logical time follows.
#pragma once

#include "interp/timing/trace.h"

#include <map>

namespace ptovm {

class SliceGraph {
public:
  size_t size() const { return slices_.size(); }
  size_t arrowCount() const { return arrows_.size(); }
  Slice &operator[](SliceId id) { return slices_[id]; }
  const Slice &operator[](SliceId id) const { return slices_[id]; }

  /// Puts a slice after the last one of its lane, and after the slice that issued it.
  SliceId append(Slice slice, std::optional<SliceId> issuer = {});
  std::optional<SliceId> lastOn(TraceLane lane) const;
  void setCost(SliceId id, int64_t cost) { links_[id].cost = cost; }
  void addWait(SliceId waiter, SliceId awaited) { links_[waiter].awaited.push_back(awaited); }
  /// A wait that the picture shows.
  void addArrow(SliceId from, SliceId to, std::string name);
  /// Orders all that is there before all that is to come.
  void join();

  Trace layOut() const;

private:
  struct Links {
    int64_t cost = 1;
    llvm::SmallVector<SliceId, 2> before; ///< These decide when it is ready.
    llvm::SmallVector<SliceId, 1> awaited;
  };

  IdVector<SliceId, Slice> slices_;
  IdVector<SliceId, Links> links_;
  std::vector<Arrow> arrows_;
  std::map<TraceLane, SliceId> tails_;
  std::optional<SliceId> lastJoin_;
};

} // namespace ptovm
