// Finds the lost halves of flags and mutexes by experiment: it restores a guess, runs the program
// again, and sees which findings go away. So it knows no rule of order of its own.
#pragma once

#include "interp/run/restorations.h"
#include "interp/run/simulation.h"
#include "isa/diag/finding_identity.h"

#include <set>

namespace ptovm {

/// Its identity, but with all deadlocks alike: where the cores stand in one says little about why.
FindingIdentity identityInTrials(const Diagnostic &finding);

struct LostLine {
  Restoration restoration;
  Diagnostic symptom; ///< The finding that showed a half to be unmatched.
  std::set<FindingIdentity> cured;
  std::vector<Removal> surplus; ///< The other half, if taking that out does as well.
};

/// For a checked run that has ended. If a half was unmatched, it costs a few times that run.
std::vector<LostLine> findLostLines(const Simulation &simulation);

} // namespace ptovm
