// What `explore` says at its end.
#pragma once

#include "tools/report/console.h"
#include "tools/session/exploration.h"

namespace ptovm {

void reportExploration(const Console &console, const PreparedRun &prepared,
                       const ExploreRequest &search, const ExploreResult &result);

} // namespace ptovm
