// One run of a probe: the spots that some of its cores passed, and which work of one pipe has to
// follow which work of another.
#pragma once

#include "interp/run/simulation.h"
#include "tools/fix/overlap/probe_draft.h"

#include <map>

namespace ptovm {

/// For each pipe, a number of its pieces of work from the first on.
using WorkCounts = std::array<uint32_t, pipeCount>;

/// What a core did, in the order of issue. A long run is cut short.
struct CoreHistory {
  struct Visit {
    SpotId spot{};
    WorkCounts issued{};
    std::vector<uint64_t> registers; ///< As `ProbeRun::slotRegisters` lists them.
  };

  std::vector<Visit> visits;
  std::map<SpotId, std::vector<uint32_t>> visitsOfSpot;
  /// For each piece of a pipe's work, all that its data or that of earlier pieces makes it follow.
  std::array<std::vector<WorkCounts>, pipeCount> needs;

  llvm::ArrayRef<uint32_t> visitsAt(SpotId spot) const;
};

/// Two instructions on different pipes of a core, which the program leaves in no fixed order.
struct Conflict {
  struct Meeting {
    size_t core = 0;
    uint32_t visitsBeforeEarlier = 0;
    uint32_t visitsBeforeLater = 0;
    /// How much work of its pipe it takes to include the earlier access, and the latest access that
    /// the same instruction has made since.
    uint32_t needed = 0;
    uint32_t neededForLatest = 0;
  };

  CodeIndex earlier{};
  CodeIndex later{};
  Pipe from{};
  Pipe to{};
  std::vector<Meeting> meetings;
  /// How many places the later access takes turns with, and the registers that choose among them.
  size_t slotCount = 0;
  std::vector<RegisterId> slotRegisters;
};

struct ProbeRun {
  std::vector<RegisterId> slotRegisters;
  std::vector<CoreHistory> cores;
  /// In the order in which they were first met. For one later access, the nearest comes first.
  std::vector<Conflict> conflicts;
};

/// `isNamed` says which registers the source has a name for at some marker.
ProbeRun runProbe(const std::shared_ptr<const Program> &program, const RunOptions &options,
                  const Markers &markers, llvm::function_ref<bool(RegisterId)> isNamed);

} // namespace ptovm
