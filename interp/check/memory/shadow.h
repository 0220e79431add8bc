// The accesses to all memory that still matter. Each new access is judged against those that it
// meets, and a write takes the place of the complete ones that it covers, so the size follows the
// live data and not the length of the run.
#pragma once

#include "interp/check/memory/address_maps.h"
#include "interp/check/memory/judge.h"
#include "interp/check/memory/region_log.h"

namespace ptovm {

class Shadow {
public:
  using Context = Judge::Context;

  explicit Shadow(CoreId coreCount) : caches_(indexOf(coreCount)) {}

  void accessByPipe(const Context &context, const Access &access, const Touch &touch,
                    const Clock &clock, const Knowledge &release);
  void accessByScalar(const Context &context, GmAddress address, Touch touch, const Clock &clock);
  /// What the pipes' writes to these bytes release.
  Knowledge releasesIn(Buffer buffer, const Region &region);

  /// Null unless the core's cache may hold the line.
  LineCopy *findCopy(CoreId core, GmAddress line);
  void fill(Origin origin, GmAddress line, std::shared_ptr<const Clock> since);
  void clean(const Reporter &reporter, const event::CacheCommand &command, const Clock &clock);
  /// The epochs of the core's cached stores to a line that may not be in GM yet.
  llvm::SmallVector<Count, 4> pendingStores(GmAddress line, const Clock &clock);

  /// A signal read, now at `clock`, has seen or is waiting for these bytes. If they come from a
  /// cached store, that must be cleaned without the reader's help.
  void relyOnStores(const Touch &read, GmAddress address, const Clock &clock);
  void reportAwaitedStores(const Reporter &reporter, const Touch &read, GmAddress address);
  void reportDirtyLines(const Reporter &reporter);

  /// Everything so far is ordered before all that follows.
  void settle();
  int64_t heldBytes() const;
  void describe(Canon &canon) const;

private:
  struct BufferLog {
    RegionLog reads;
    RegionLog writes;
    LineLog lines;
  };
  struct CoreCache {
    AddressSet lines;
    std::vector<Hazard> seenUncleaned; ///< Stores that a signal read saw thanks to an eviction.
  };

  BufferLog &logOf(Buffer buffer) { return logs_[buffer].edit(); }
  LineState *findLine(GmAddress line);
  std::vector<GmAddress> cachedLinesOf(CoreId core) const;
  void cleanLine(const Reporter &reporter, const event::CacheCommand &command, GmAddress line,
                 const Clock &clock);
  void forEachUncleanedStore(const Touch &read, GmAddress address,
                             llvm::function_ref<void(const Hazard &)> visit);

  BufferMap<Shared<BufferLog>> logs_;
  IdVector<CoreId, Shared<CoreCache>> caches_;
  std::vector<Judge::OpenClobber> openClobbers_;
};

} // namespace ptovm
