// What the scalar unit does for a move or a store before it queues it.
#pragma once

#include "interp/engine/issue/issue.h"

namespace ptovm {

/// Gives a destination in a buffer that the core lacks to the core of its block that has it, as
/// a5's moves between the cube and the vector cores need.
void chooseDestinationCore(const Issue &issue, Work &work);

/// Sets the latches that the instruction sets for itself, and plans the barrier that it brings.
void configureForWork(const Issue &issue, const Work &work);

} // namespace ptovm
