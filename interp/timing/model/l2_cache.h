// Which lines of one rank's GM are in its L2. The least recently used go first, to within an epoch:
// the time in which a small share of the cache is touched.
#pragma once

#include "interp/state/address.h"
#include "interp/timing/costs/card_costs.h"

#include <llvm/ADT/DenseMap.h>

#include <array>
#include <deque>
#include <memory>

namespace ptovm {

class L2Cache {
public:
  static constexpr int64_t lineBytes = 512;

  enum class Use : uint8_t { Read, Write, Bypass };

  explicit L2Cache(int64_t bytes) : capacity_(bytes / lineBytes) {}

  struct Outcome {
    int64_t missed = 0; ///< Lines.
    Cycles arrival = 0; ///< Of the last line that is there, but is still on its way from GM.
  };
  /// A line that a read misses is there from `arrival` on.
  Outcome touch(GlobalId tensor, ByteRange bytes, Use use, Cycles arrival);
  /// How many of the lines that now make room for others must be written back.
  double dirtyShare() const { return dirtyShare_; }

private:
  static constexpr int64_t linesPerPage = 64;
  static constexpr int64_t epochsInCache = 256;

  struct Line {
    Cycles arrival = 0;
    uint32_t epoch = 0;
    bool isDirty = false;
  };
  struct Page {
    std::array<Line, linesPerPage> lines{};
    uint32_t newest = 0;
  };
  /// The lines that were last used in it.
  struct Epoch {
    int64_t lines = 0;
    int64_t dirty = 0;
  };

  uint32_t currentEpoch() const { return oldest_ + static_cast<uint32_t>(epochs_.size()) - 1; }
  /// Null if it is not there, and is not to be made.
  Page *pageOf(GlobalId tensor, int64_t line, bool makes);
  void renew(Line &line, bool writes);
  void beginEpoch();

  int64_t capacity_;
  int64_t resident_ = 0;
  uint32_t oldest_ = 1; ///< The epoch at the front. Lines of earlier ones have left.
  std::deque<Epoch> epochs_{1};
  double dirtyShare_ = 0;
  llvm::DenseMap<uint64_t, std::unique_ptr<Page>> pages_;
  size_t pagesAfterSweep_ = 0;
  std::pair<uint64_t, Page *> lastPage_{};
};

} // namespace ptovm
