// Which cores a timeline shows.
#pragma once

#include "interp/timing/estimate.h"
#include "interp/timing/views/trace.h"

namespace ptovm {

/// The cores that a list such as `cube0,vector3@1`, `0-3` (blocks) or `all` names. Throws a `Fault`
/// for an item that names none.
std::vector<CoreId> parseCoreList(llvm::StringRef list, const Machine &machine);

struct ShownCores {
  std::vector<ShownCore> shown;
  /// For each core, the shown one that stands for it.
  IdVector<CoreId, std::optional<CoreId>> standIns;
};

/// Those that are `wanted`; or if none is, one of each set of cores that behave alike, and those
/// that the findings name. `machine` is one that has run the program.
ShownCores chooseCores(const Machine &machine, const Estimate &estimate,
                       llvm::ArrayRef<CoreId> wanted, const Diagnostics &findings);

} // namespace ptovm
