// What a run assumed, as text and as JSON.
#pragma once

#include "interp/run/assumptions.h"
#include "tools/cli/report.h"

namespace ptovm {

/// A line for each on `console.err`, to stand before the closing summary.
void printAssumptions(const Console &console, const RunAssumptions &assumed);

/// Adds the member `assumed`.
void writeJsonAssumptions(llvm::json::OStream &json, const RunAssumptions &assumed);

} // namespace ptovm
