// Counts what a run did, for `--stats`.
#pragma once

#include "interp/timing/scratch_map.h"

#include <map>

namespace ptovm {

/// Sums over all cores.
struct Statistics {
  struct PipeLoad {
    uint64_t instructions = 0; ///< A chunk of a `tput` counts as a load and a store.
    uint64_t syncs = 0;        ///< Sets, waits and barriers.
    uint64_t bytesRead = 0;
    uint64_t bytesWritten = 0;
  };
  struct CacheUse {
    uint64_t hits = 0;
    uint64_t misses = 0;
    uint64_t writeBacks = 0;
    uint64_t evictions = 0;
  };

  uint64_t instructions = 0;
  /// Every instruction that is not another pipe's is the scalar unit's.
  std::array<PipeLoad, pipeCount> pipes{};
  /// Bytes written, by the names of the memories: `gm -> vec`, `vec -> remote gm`.
  std::map<std::string, uint64_t> moved;
  CacheUse cache;
  std::vector<ScratchMap> scratchpads;
};

class StatisticsCollector : public Observer {
public:
  void observe(const Machine &machine, const Event &event) override;
  Statistics finish(const Machine &machine) const;

private:
  /// A scratchpad, or one of the two values after them.
  enum class Memory : uint8_t { Gm = spaceCount, RemoteGm };

  void noteAccess(const event::ScalarAccess &access);
  void notePlace(const Machine &machine, TilePlace place);
  void noteWork(const Machine &machine, const event::Completed &completion);

  Statistics statistics_;
  uint64_t handedToPipes_ = 0;
  std::map<std::pair<Memory, Memory>, uint64_t> moved_;
  std::set<TilePlace> places_;
  std::array<size_t, spaceCount> placesIn_{};
  std::array<bool, spaceCount> isCut_{};
};

std::string toText(const Statistics &statistics);

} // namespace ptovm
