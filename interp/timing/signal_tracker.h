// Follows scalar writes through caches and posted writes into GM, to say whose write a load saw.
#pragma once

#include "interp/timing/trace.h"

#include <map>

namespace ptovm {

class SignalTracker {
public:
  /// Notes a scalar access made in `slice`. Returns the writes of other cores that it is the first
  /// of its core to read.
  std::vector<SliceId> noteAccess(const event::ScalarAccess &access, SliceId slice);
  void noteRemoval(const event::LineRemoved &removal);
  void noteLanding(const event::Landed &landed);

private:
  struct Write {
    GmAddress address;
    CoreId core{};
    SliceId slice{};
    bool extends = false; ///< An atomic, which leaves the earlier writes visible.
  };
  struct Cell {
    std::vector<Write> writes;
    std::map<CoreId, size_t> seen; ///< How many of them each core has read.
  };

  void publish(const Write &write);
  std::vector<SliceId> read(CoreId core, GmAddress address);

  std::map<std::pair<CoreId, GmAddress>, std::vector<Write>> dirtyLines_;
  std::map<std::pair<CoreId, IssueId>, std::vector<Write>> posted_;
  std::map<GmAddress, Cell> cells_;
};

} // namespace ptovm
