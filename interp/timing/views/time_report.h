// An estimate as its reader wants it: by source lines, and with a verdict in words.
#pragma once

#include "interp/timing/estimate.h"

namespace ptovm {

struct LineTime {
  LocationId location{}; ///< In a file of the user's own.
  Pipe pipe{};           ///< Where it spends most of its cycles.
  Pipe criticalPipe{};   ///< Likewise of its part of the critical path.
  uint64_t count = 0;    ///< How often the line ran, on all cores.
  Cycles cycles = 0;     ///< At work, on average on a core that ran it.
  Cycles critical = 0;
};

/// One thing that costs time, and what to try against it.
struct Tip {
  std::string cause;
  std::string remedy;
  std::optional<LocationId> location;
  double weight = 0; ///< About which share of the time is at stake.
};

struct TimeReport {
  Estimate estimate;
  std::vector<LineTime> lines; ///< The costliest first.
  std::vector<Tip>
      tips; ///< The weightiest first. None if nothing ran, or the run stopped at a fault.
  std::vector<std::string> caveats;

  /// Such as "bound by mte2; rows of 96 bytes are off the 512-byte alignment".
  std::string verdict() const;
};

TimeReport reportOn(Estimate estimate, const Module &module);
std::vector<Tip> findTips(const Estimate &estimate, const Module &module);
std::string toText(const TimeReport &report, const Module &module);

} // namespace ptovm
