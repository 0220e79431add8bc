#pragma once

#include "tools/support/options.h"

#include <cstdint>

namespace ptovm {

/// Zero stands for one on each host core.
unsigned threadCountFor(uint64_t jobs);
/// `-j`. `take` gets the number of threads.
void addJobsOption(OptionList &options, std::function<void(unsigned)> take);

/// `-j` and `--shard`, for commands that do many independent pieces of work.
struct Parallelism {
  uint64_t jobs = 0;  ///< Zero for one on each host core.
  uint64_t shard = 1; ///< From 1.
  uint64_t shards = 1;

  void declare(OptionList &options);
  unsigned threadCount() const { return threadCountFor(jobs); }
  /// Whether piece `index`, counted from 0, belongs to this shard.
  bool includes(uint64_t index) const { return index % shards == shard - 1; }
};

} // namespace ptovm
