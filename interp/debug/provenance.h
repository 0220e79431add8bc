// Answers `why`. Nothing is recorded as the program runs: each hop of the answer is a search of the
// past for the last write of one byte, in GM, a scratchpad, a cache line or a posted write.
#pragma once

#include "interp/debug/debugger.h"

namespace ptovm {

struct Provenance {
  /// From the last write back to where the value was made.
  std::vector<std::string> path;
  /// The same for the value that the last write replaced, if the program wrote one to GM.
  std::vector<std::string> overwritten;
  std::optional<Scalar> overwrittenValue;
};

/// For a window, that of its first element.
Provenance traceProvenance(const Debugger &debugger, const Subject &subject);

} // namespace ptovm
