// Two accesses with a step missing between them.
#pragma once

#include "interp/check/clock/touch.h"
#include "interp/check/report/findings.h"

namespace ptovm {

struct Hazard {
  Code code{};
  Gap gap{};
  Touch earlier; ///< In this run.
  Touch later;
  Buffer buffer;
  ByteRange earlierBytes;
  ByteRange laterBytes; ///< The same, unless the two only share a line.
  /// The last epoch of the earlier core that the later access is ordered after.
  Count knownEpoch = 0;
  /// A wait that seems to order the two, but could have passed without the earlier one.
  std::optional<Party> weakWait;
};

/// The cached store of a `line-clobber` whose write-back does the harm.
inline const Touch &clobberingStoreOf(const Hazard &hazard) {
  return hazard.gap == Gap::Refresh || !hazard.earlier.isCachedStore() ? hazard.later
                                                                       : hazard.earlier;
}

} // namespace ptovm
