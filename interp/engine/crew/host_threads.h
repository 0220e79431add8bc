#pragma once

#include <cstdint>

namespace ptovm {

/// `-j`: the threads that compute the values of one run.
struct HostThreads {
  unsigned count = 1;
  /// Less work than this is quicker done than handed over. Tests hand over everything.
  uint64_t leastEffort = 1000;
};

} // namespace ptovm
