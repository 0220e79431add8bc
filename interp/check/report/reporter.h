// Turns what the parts of the checker have found into findings.
#pragma once

#include "interp/check/report/hazard.h"
#include "interp/check/report/sync_trail.h"

namespace ptovm {

struct Reporter {
  const Machine &machine;
  Findings &findings;
  const SyncTrail &trail;

  /// Returns the finding if it is a new one.
  std::optional<FindingId> report(const Hazard &hazard) const;
  /// A cached store that never reaches GM. `dropper` discards it; else it outlives the program.
  void reportLostStore(const Touch &store, Buffer buffer, ByteRange bytes,
                       std::optional<Origin> dropper) const;
  void reportDroppedWrite(const event::ScalarAccess &store) const;
  void reportComplaint(Party party, const Complaint &complaint) const;
};

} // namespace ptovm
