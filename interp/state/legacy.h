// What one program leaves on a device for the next, apart from GM.
#pragma once

#include "interp/state/pipe_op.h"

#include <map>

namespace ptovm {

/// The part of a core that outlives a program.
struct LastingState {
  CoreModes modes;
  /// Sets that no wait has taken. More than one is a double set, which hangs `pipe_barrier all`.
  std::array<uint16_t, PipeFlag::count> flags{};
  std::array<uint32_t, CrossFlag::counterCount> crossSignals{};
  /// For modes 0 to 2 and each id: this core's sets that still wait for those of its partners.
  std::array<std::array<uint32_t, CrossFlag::idCount>, 3> crossArrivals{};
  UnitBlocks unitFlags;
};

/// By a core's rank, kind and number.
using DeviceLegacy = std::map<std::tuple<RankId, CoreKind, uint32_t>, LastingState>;

} // namespace ptovm
