#pragma once

#include "interp/run/restorations.h"

namespace ptovm {

/// The module as it would be with halves of flags or mutexes added to its source. The old code
/// keeps its locations, and the added code gets new ones.
Module withHalvesRestored(const Module &module, llvm::ArrayRef<Restoration> restorations);

} // namespace ptovm
