// Puts the cause of a run's findings ahead of them.
#pragma once

#include "interp/run/simulation.h"

namespace ptovm {

/// For the findings of one run, with `.allow` and `.expect finding` applied. Names each lost half
/// of a flag or mutex and the line that restores it, marks what follows from it, and then sorts.
void putCausesFirst(Diagnostics &findings, const Simulation &simulation);

/// Only the sorting, for the findings of several runs: each cause and then its consequences, ahead
/// of the rest.
void putCausesFirst(Diagnostics &findings);

} // namespace ptovm
