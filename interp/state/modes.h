// The modes of a core: registers that change what later instructions do, and that outlive a launch.
#pragma once

#include "isa/numeric/element_type.h"
#include "isa/table/attributes.h"
#include "isa/table/hardware.h"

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

/// A bit for each lane of a repeat; or, if it `counts`, the number of all lanes in `low`.
struct LaneMask {
  static constexpr uint64_t allLanes = UINT64_MAX;

  bool counts = false;
  uint64_t high = allLanes;
  uint64_t low = allLanes;

  bool isDefault() const { return !counts && (high & low) == allLanes; }
};

struct VectorMask : LaneMask {
  ModeOrigin originOfCounting;
  ModeOrigin originOfBits;
};

/// What vector instructions leave behind when they complete.
struct VectorRegisters {
  std::array<uint64_t, 6> words{};

  /// The low half of `Compared` follows its high half.
  uint64_t &operator[](VectorResult which) { return words[indexOf(which) + 1]; }
  uint64_t &comparedHigh() { return words[0]; }
};

struct CoreModes {
  AtomicMode atomic;
  VectorMask mask;

  std::array<ModeOrigin *, 3> origins() {
    return {&atomic.origin, &mask.originOfCounting, &mask.originOfBits};
  }
};

/// How a store to GM combines with what is there.
struct AtomicStore {
  ReduceOp op{};
  std::optional<ElementType> type; ///< Of the atomic mode, if that made it atomic and has one.
};

} // namespace ptovm
