// A flag as spots of a probe, and the order that it would have given to the probe's run.
#pragma once

#include "tools/fix/overlap/probe_run.h"
#include "tools/fix/overlap/spot_graph.h"

namespace ptovm {

struct PlannedFlag {
  struct Slots {
    RegisterId reg{};
    std::string name;
    uint8_t count = 0;

    bool operator==(const Slots &) const = default;
  };

  Pipe from{};
  Pipe to{};
  SpotId set{};
  SpotId wait{};
  /// With one, each round waits and then sets. The flag is set before the loop and awaited after
  /// it.
  std::optional<Enclosure> enclosure;
  std::optional<Slots> slots; ///< Only with an enclosure.

  size_t idCount() const { return slots ? slots->count : 1; }
};

/// If its halves pair up on every path, a bit for each spot where the flag is in use.
std::optional<llvm::BitVector> pairsUp(const PlannedFlag &flag, const SpotGraph &graph);

/// Whether all the ids came up at the wait, and two accesses that met always had the same one.
bool givesEachSlotAnId(const PlannedFlag::Slots &slots, SpotId wait, const Conflict &conflict,
                       const ProbeRun &run);

/// What the waits at one spot make a pipe follow.
struct Releases {
  struct Release {
    uint32_t wait = 0; ///< A visit, as is the next.
    uint32_t set = 0;  ///< The latest that this wait or an earlier one has taken.
  };

  Pipe from{};
  Pipe to{};
  SpotId spot{};
  std::vector<std::vector<Release>> ofCore;

  /// The set that the last wait before a visit follows.
  std::optional<uint32_t> setBefore(size_t core, uint32_t visit) const;
};

/// Of the flag's wait. Empty if its halves did not take turns in the run.
std::optional<Releases> releasesOf(const PlannedFlag &flag, const ProbeRun &run);
/// Of the wait after the loop, for a flag that has an enclosure.
Releases lastReleasesOf(const PlannedFlag &flag, const ProbeRun &run);

/// Whether a chain of these waits puts `needed` pieces of the earlier pipe before the later access.
bool orders(llvm::ArrayRef<const Releases *> waits, const Conflict &conflict,
            uint32_t Conflict::Meeting::*needed, const ProbeRun &run);
/// How many pieces of work the waits hold a pipe up for, beyond those that its data needs.
uint64_t needlessWaitingOf(const Releases &waits, const ProbeRun &run);

} // namespace ptovm
