// Puts a hazard into words: what happens, where, and what to insert.
#pragma once

#include "interp/check/report/hazard.h"
#include "interp/check/report/sync_trail.h"

namespace ptovm {

Diagnostic explainHazard(const Machine &machine, const SyncTrail &trail, const Hazard &hazard,
                         FreeFlags &freeFlags);

} // namespace ptovm
