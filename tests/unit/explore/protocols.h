// Random protocols between two to four cores, written correctly or with one slip.
#pragma once

#include <cstdint>
#include <string>

namespace ptovm::test {

struct Protocol {
  std::string source;
  /// Empty for one that is correct by construction. A slip may still prove harmless.
  std::string slip;
};

/// A barrier, a ring with credits, a mailbox, a scan of flags or a gather. Every value that a core
/// receives shows in `out`, so a race that can change one gives a second outcome.
Protocol generateProtocol(uint64_t seed);

} // namespace ptovm::test
