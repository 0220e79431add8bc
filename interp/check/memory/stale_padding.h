// Notices the short last chunk of a loop: a load fills less of a tile than the load before it did,
// and a matmul or a reduction then sums over what the earlier one left in the rest.
//
// Stale rows or columns that are not summed over spoil only results that a kernel leaves out.
#pragma once

#include "interp/check/memory/address_maps.h"
#include "interp/check/report/reporter.h"

#include <map>

namespace ptovm {

class StalePadding {
public:
  void complete(const Reporter &reporter, Party party, const Work &work,
                const Footprint &footprint);

private:
  /// What the loads from one tensor have put into a tile, which nothing else has written since.
  struct Tenancy {
    int64_t end = 0;
    Extent shape;
    Buffer source;
    Party load;
    Extent fresh;    ///< What the last load filled.
    Extent occupied; ///< What any of them filled.
  };
  using Axis = int64_t Extent::*;

  const Tenancy *find(const TileValue &tile) const;
  const Tenancy *findStale(const TileValue &tile, Axis axis, int64_t count) const;
  std::optional<Tenancy> tenancyAfter(Party party, const Work &work) const;
  void checkSums(const Reporter &reporter, Party party, const Work &work) const;
  void evict(Buffer buffer, ByteRange bytes);

  /// By the address of the tile. They never overlap.
  BufferMap<Shared<std::map<int64_t, Tenancy>>> buffers_;
  bool hasShortLoad_ = false;
};

} // namespace ptovm
