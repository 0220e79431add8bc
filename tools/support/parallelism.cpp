#include "tools/support/parallelism.h"

#include "interp/state/fault.h"
#include "isa/support/format.h"

#include <llvm/Support/Threading.h>

namespace ptovm {

void Parallelism::declare(OptionList &options) {
  constexpr uint64_t mostThreads = 1024;
  options.number("-j,--jobs", "Threads to use (default: one for each host core)", jobs, 0,
                 mostThreads);
  options.add(
      "--shard", "K/N", "Do only part K of N, counted from 1", [this](llvm::StringRef text) {
        const auto [part, whole] = text.split('/');
        if (part.getAsInteger(10, shard) || whole.getAsInteger(10, shards) || shard < 1 ||
            shard > shards)
          throw Fault(Code::Input, formatText("expected K/N with K from 1 to N, not '{}'", text));
      });
}

unsigned Parallelism::threadCount() const {
  return llvm::hardware_concurrency(static_cast<unsigned>(jobs)).compute_thread_count();
}

} // namespace ptovm
