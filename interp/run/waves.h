// A card runs only as many blocks at once as it has cores, but a run here starts them all. A wait
// on memory for a later block therefore passes here, and may hang there.
#pragma once

#include "interp/run/adverse.h"

namespace ptovm {

/// Runs the program again in waves, if it has more blocks than the card has cores and can wait on
/// memory. Does nothing unless `first` is checked and has finished.
Diagnostics findHangInWaves(const Simulation &first, const RunHooks &hooks);

} // namespace ptovm
