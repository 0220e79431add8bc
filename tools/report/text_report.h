// What commands print alike, as text.
#pragma once

#include "isa/support/format.h"
#include "tools/report/console.h"
#include "tools/session/recording.h"

namespace ptovm {

/// Renders them on `console.err`.
void printFindings(const Console &console, const Diagnostics &findings, const SourceMap &sources);

/// That, or a JSON report of nothing but the findings, as `--json` decides.
void reportOutcome(const Console &console, Verdict verdict, const Diagnostics &findings,
                   const SourceMap &sources);

/// Reports why some work could not start or go on, and returns the verdict. It throws again what
/// is no fault of the user's or the host's.
Verdict reportFailure(const Console &console, const std::exception_ptr &failure);

/// Such as "2 errors, 1 warning, 5 consequences", or "no findings".
std::string countFindings(const Diagnostics &findings);

/// A line for each on `console.err`, to stand before the closing summary.
void printAssumptions(const Console &console, const RunAssumptions &assumed);

/// The statistics and the time, unless they go into JSON.
void printRecorded(const Console &console, const Recorded &recorded, const Module &module);

} // namespace ptovm
