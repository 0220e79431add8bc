// What commands print alike, as text.
#pragma once

#include "isa/support/format.h"
#include "tools/cli/command.h"
#include "tools/session/recording.h"

namespace ptovm {

/// Renders them on `console.err`.
void printFindings(const Console &console, const Diagnostics &findings, const SourceMap &sources);

/// That, or a JSON report of nothing but the findings, as `--json` decides.
void reportOutcome(const Console &console, Verdict verdict, const Diagnostics &findings,
                   const SourceMap &sources);

/// Such as "2 errors, 1 warning, 5 consequences", or "no findings".
std::string countFindings(const Diagnostics &findings);

/// A line for each on `console.err`, to stand before the closing summary.
void printAssumptions(const Console &console, const RunAssumptions &assumed);

/// The statistics and the time, unless they go into JSON.
void printRecorded(const Console &console, const Recorded &recorded, const Module &module);

} // namespace ptovm
