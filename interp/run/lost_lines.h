// Finds the lost halves of flags and mutexes by experiment: it restores a guess, runs the program
// again, and sees which findings go away. So it knows no rule of order of its own.
#pragma once

#include "interp/check/report/restorations.h"
#include "interp/run/simulation.h"

#include <set>

namespace ptovm {

/// A finding as two runs of one source know it: its code and its first two places.
using FindingIdentity = std::pair<Code, std::set<LocationId>>;
FindingIdentity identityOf(const Diagnostic &finding);

struct LostLine {
  Restoration restoration;
  Diagnostic symptom; ///< The finding that showed a half to be unmatched.
  std::set<FindingIdentity> cured;
  bool mayBeSurplus = false; ///< Taking the other half out does as well.
};

/// For a checked run that has ended. If a half was unmatched, it costs a few times that run.
std::vector<LostLine> findLostLines(const Simulation &simulation);

} // namespace ptovm
