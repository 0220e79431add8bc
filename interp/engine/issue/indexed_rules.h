// The device rules of gathers and scatters that do not depend on the indices.
#pragma once

#include "interp/engine/issue/issue.h"
#include "interp/semantics/indexed_access.h"

namespace ptovm {

/// Of an access that a5 leaves to the threads of its vector unit.
void judgeThreadedAccess(const Issue &issue, const IndexedAccess &access);

/// Of one whose indices the scalar unit walks.
void judgeWalkedAccess(const Issue &issue, const IndexedAccess &access);

} // namespace ptovm
