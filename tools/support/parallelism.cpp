#include "tools/support/parallelism.h"

#include "interp/state/fault.h"
#include "isa/support/format.h"

#include <llvm/Support/Threading.h>

namespace ptovm {

void addJobsOption(OptionList &options, unsigned &threads) {
  constexpr uint64_t mostThreads = 1024;
  const auto choose = [&threads](uint64_t jobs) {
    threads = llvm::hardware_concurrency(static_cast<unsigned>(jobs)).compute_thread_count();
  };
  choose(0);
  options.add("-j,--jobs", "N", "Threads to use (default: one for each host core)",
              [choose](llvm::StringRef text) { choose(parseCount(text, 0, mostThreads)); });
}

void Parallelism::declare(OptionList &options) {
  addJobsOption(options, threads);
  options.add(
      "--shard", "K/N", "Do only part K of N, counted from 1", [this](llvm::StringRef text) {
        const auto [part, whole] = text.split('/');
        if (part.getAsInteger(10, shard) || whole.getAsInteger(10, shards) || shard < 1 ||
            shard > shards)
          throw Fault(Code::Input, formatText("expected K/N with K from 1 to N, not '{}'", text));
      });
}

} // namespace ptovm
