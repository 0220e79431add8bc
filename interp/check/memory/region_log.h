// The pipe accesses to one buffer that a later access could still conflict with, found by address.
#pragma once

#include "interp/check/clock/touch.h"
#include "interp/state/region.h"

#include <map>

namespace ptovm {

struct RegionRecord {
  Touch touch;
  Region region;
  Knowledge release; ///< What a signal read of it gains. Kept only where signals can live.
};

/// Whether every byte of `inner` lies in `outer`. It may say no for unlike strided regions.
bool encloses(const Region &outer, const Region &inner);

class RegionLog {
public:
  bool empty() const { return size_ == 0; }
  /// Takes the place of an earlier execution of the same instruction on the same bytes.
  void add(const Touch &touch, const Region &region, const Knowledge &release);
  /// Visits at least the records that overlap `region`, and drops those for which `visit` says so.
  void sweep(const Region &region, llvm::function_ref<bool(const RegionRecord &)> visit);
  void describe(Canon &canon, Buffer buffer) const;

private:
  /// The band of rows, the column, and what tells the users of one place apart.
  using Key = std::tuple<int64_t, int64_t, uint64_t>;

  /// Records of about one size. Rectangles of one pitch are filed by row and column, so that tiles
  /// side by side in a wide matrix do not meet. Other records are one row of a shelf with pitch 0.
  struct Shelf {
    int64_t pitch = 0;
    int64_t maxRows = 1;
    int64_t maxWidth = 0;
    std::multimap<Key, RegionRecord> records;
  };

  void sweepBand(Shelf &shelf, int64_t band, ByteRange columns,
                 llvm::function_ref<bool(const RegionRecord &)> visit);

  std::vector<Shelf> shelves_;
  size_t size_ = 0;
};

} // namespace ptovm
