// The scalar accesses to one tensor, and the copies that caches may hold of it, line by line.
//
// This is kept apart from the real caches, so that no verdict depends on an eviction: a line counts
// as cached from its first use, and a cached store as unwritten, until a `dcci`.
#pragma once

#include "interp/check/memory/crowd.h"
#include "interp/state/region.h"

#include <llvm/ADT/DenseMap.h>

namespace ptovm {

/// One bit for each byte of a line.
using LineMask = uint64_t;

/// `line` is the offset of a line in its tensor, here and below.
LineMask maskOf(int64_t line, ByteRange bytes);
LineMask maskOf(int64_t line, const Region &region);
/// The first run of bytes in a mask that is not empty.
ByteRange firstRunOf(int64_t line, LineMask mask);

struct LineRecord {
  Touch touch;
  LineMask bytes = 0;

  /// What the records of a line are sorted by.
  std::pair<Crowd, CoreId> place() const { return {crowdOf(touch), touch.core()}; }
};

/// The next record to visit when the first speaks for its crowd.
LineRecord *passCrowd(llvm::MutableArrayRef<LineRecord> records, CoreId visitor);
/// The same when it speaks only for those with its own bytes.
LineRecord *passLikes(llvm::MutableArrayRef<LineRecord> records, CoreId visitor);

struct LineCopy {
  CoreId core{};
  CodeIndex filledBy{};
  std::shared_ptr<const Clock> since; ///< The copy holds all that was complete here.
  LineMask stored = 0;                ///< The core's own bytes, which cannot be stale.
  bool reread = false;                ///< A signal read has hit it.
  /// By offset. A copy that showed a signal is no older than what the signal's writer had
  /// completed.
  llvm::SmallVector<std::pair<int64_t, ClockTree>, 0> signals;

  bool holds(const Touch &write) const;
  void noteSignal(int64_t offset, const ClockTree &gain);
};

struct LineState {
  llvm::SmallVector<LineRecord, 0> writes;
  llvm::SmallVector<LineRecord, 0> reads;
  llvm::SmallVector<LineCopy, 0> copies; ///< By core.

  LineCopy *findCopy(CoreId core);
  LineCopy &addCopy(LineCopy copy);
  /// Takes the place of earlier executions of the same instruction on the same bytes.
  void add(const Touch &touch, LineMask bytes);
};

class LineLog {
public:
  bool empty() const { return pages_.empty(); }
  LineState &at(int64_t line);
  LineState *find(int64_t line);
  /// Visits each line of the region that has a state, with the region's bytes in it.
  void forEachIn(const Region &region,
                 llvm::function_ref<void(int64_t line, LineState &, LineMask)> visit);
  int64_t heldBytes() const;
  void describe(Canon &canon, Buffer buffer) const;

private:
  static constexpr int64_t pageLines = 16;
  static constexpr int64_t pageBytes = pageLines * cacheLineBytes;
  using Page = std::array<LineState, pageLines>;

  static size_t slotOf(int64_t line) {
    return static_cast<size_t>(line % pageBytes / cacheLineBytes);
  }

  llvm::DenseMap<int64_t, Shared<Page>> pages_;
  ByteRange bounds_; ///< Of all pages.
};

} // namespace ptovm
