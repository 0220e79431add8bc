// The flags for all the conflicts of a probe's run, and their ids.
#pragma once

#include "tools/fix/overlap/flag_search.h"

namespace ptovm {

struct NumberedFlag : PlannedFlag {
  uint8_t firstId = 0;
};

enum class SlotIds : bool { Avoided, Allowed };

struct FlagPlans {
  /// Each access waits for just what it needs.
  std::vector<NumberedFlag> exact;
  /// Neighbouring accesses, such as the loads of two operands, share a flag.
  std::vector<NumberedFlag> shared;
};

/// A conflict is left out if no flag with a free id can order it.
FlagPlans planFlags(const ProbeFacts &facts, SlotIds slotIds);

} // namespace ptovm
