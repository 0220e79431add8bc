// The modes of a core: registers that change what later instructions do, and that outlive a launch.
#pragma once

#include "isa/numeric/element_type.h"
#include "isa/table/attributes.h"
#include "isa/table/hardware.h"

#include <map>

namespace ptovm {

/// Where a mode got a value other than its default.
struct ModeOrigin {
  std::optional<CodeIndex> instruction; ///< Empty if it was another program's.
  bool isEarlierLaunch = false;
};

struct AtomicMode {
  bool isOn = false;
  ReduceOp op = ReduceOp::Sum;
  std::optional<ElementType> type; ///< Without one, each store combines in its own type.
  ModeOrigin origin;
};

struct VectorMask {
  static constexpr uint64_t allLanes = UINT64_MAX;

  bool counts = false;
  uint64_t high = allLanes;
  uint64_t low = allLanes;
  ModeOrigin originOfCounting;
  ModeOrigin originOfBits;

  bool isDefault() const { return !counts && (high & low) == allLanes; }
};

struct CoreModes {
  AtomicMode atomic;
  VectorMask mask;

  std::array<ModeOrigin *, 3> origins() {
    return {&atomic.origin, &mask.originOfCounting, &mask.originOfBits};
  }
};

/// What earlier programs have left on the cores of a device, by rank, kind and number.
using DeviceModes = std::map<std::tuple<RankId, CoreKind, uint32_t>, CoreModes>;

/// How a store to GM combines with what is there.
struct AtomicStore {
  ReduceOp op{};
  std::optional<ElementType> type; ///< Of the atomic mode, if that made it atomic and has one.
};

} // namespace ptovm
