// A poll may give up after more tries than a run has time for. While nothing else moves, its rounds
// mostly differ only in their counters, so they can be skipped to see what the program does then.
#pragma once

#include "interp/run/simulation.h"

namespace ptovm {

struct GivingUp {
  uint64_t tries = 0;
  uint64_t steps = 0; ///< That those would take.
};

/// Lets the core go on alone at `poll`, and skips to each count that it could be comparing with.
/// Empty if it is still polling after a million actions.
std::optional<GivingUp> pollUntilItGivesUp(Simulation &run, CoreId core, CodeIndex poll);

} // namespace ptovm
