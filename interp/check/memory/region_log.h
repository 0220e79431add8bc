// The pipe accesses to one buffer that a later access could still conflict with, found by address.
#pragma once

#include "interp/check/memory/crowd.h"
#include "interp/state/estimated_bytes.h"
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
  using Visit = llvm::function_ref<Meeting(const RegionRecord &)>;

  bool empty() const { return size_ == 0; }
  int64_t heldBytes() const { return static_cast<int64_t>(size_) * estimated_bytes::regionRecord; }
  /// Takes the place of an earlier execution of the same instruction on the same bytes.
  void add(const Touch &touch, const Region &region, const Knowledge &release);
  /// Visits at least the records that overlap `region`, and drops those that are replaced. Where
  /// one speaks for its crowd, only those of `visitor` are still visited there.
  void sweep(const Region &region, CoreId visitor, Visit visit);
  void describe(Canon &canon, Buffer buffer) const;

private:
  struct Key {
    int64_t band = 0; ///< Of rows.
    int64_t column = 0;
    Crowd crowd{};
    CoreId core{};
    CodeIndex instruction{};

    bool operator==(const Key &) const = default;
    bool operator<(const Key &other) const {
      if (band != other.band || column != other.column)
        return band != other.band ? band < other.band : column < other.column;
      return std::tie(crowd, core, instruction) <
             std::tie(other.crowd, other.core, other.instruction);
    }
  };

  /// Records of about one size. Rectangles of one pitch are filed by row and column, so that tiles
  /// side by side in a wide matrix do not meet. Other records are one row of a shelf with pitch 0.
  struct Shelf {
    int64_t pitch = 0;
    int64_t maxRows = 1;
    int64_t maxWidth = 0;
    std::multimap<Key, RegionRecord> records;
  };

  void sweepBand(Shelf &shelf, int64_t band, ByteRange columns, CoreId visitor, Visit visit);

  std::vector<Shelf> shelves_;
  size_t size_ = 0;
};

} // namespace ptovm
