#pragma once

#include "tools/support/options.h"

#include <cstdint>

namespace ptovm {

/// `-j`. Without the option, `threads` is one for each host core.
void addJobsOption(OptionList &options, unsigned &threads);

/// `-j` and `--shard`, for commands that do many independent pieces of work.
struct Parallelism {
  unsigned threads = 1;
  uint64_t shard = 1; ///< From 1.
  uint64_t shards = 1;

  void declare(OptionList &options);
  /// Whether piece `index`, counted from 0, belongs to this shard.
  bool includes(uint64_t index) const { return index % shards == shard - 1; }
};

} // namespace ptovm
