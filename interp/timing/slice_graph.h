// The steps of a run and what each depends on, from which logical time follows. A lane takes its
// steps one at a time, in the order of their issue.
#pragma once

#include "interp/timing/costs.h"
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
  /// The same, but the lane does not wait for it.
  SliceId appendAside(Slice slice, SliceId issuer);
  std::optional<SliceId> lastOn(TraceLane lane) const;
  void setCost(SliceId id, Duration cost) { links_[id].cost = cost; }
  void addWait(SliceId waiter, SliceId awaited) { links_[waiter].awaited.push_back(awaited); }
  /// A wait that the picture shows.
  void addArrow(SliceId from, SliceId to, std::string name);
  /// Orders all that is there before all that is to come.
  void join();

  /// Its slices have the ids that they have here.
  Trace layOut() const;
  /// Renumbers them, so that the order in which the cores took their turns leaves no mark.
  void sortByCore(Trace &trace) const;

private:
  struct Links {
    Duration cost = CostModel::ofIssue();
    bool isAside = false;
    llvm::SmallVector<SliceId, 2> before; ///< These decide when it is ready.
    llvm::SmallVector<SliceId, 1> awaited;
  };

  SliceId link(Slice slice, std::optional<SliceId> issuer);
  std::vector<SliceId> listByCore() const;

  IdVector<SliceId, Slice> slices_;
  IdVector<SliceId, Links> links_;
  std::vector<Arrow> arrows_;
  std::map<TraceLane, SliceId> tails_;
  std::vector<SliceId> asides_; ///< Since the last join.
  std::optional<SliceId> lastJoin_;
};

} // namespace ptovm
