// Spreads batches of independent jobs over threads. Callers merge the results in the order of the
// jobs, which is why the number of threads never shows.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <memory>

namespace llvm {
class StdThreadPool;
} // namespace llvm

namespace ptovm {

class Workers {
public:
  explicit Workers(unsigned threads);
  ~Workers();

  /// Returns when `job` has run for each index below `count`. It rethrows what a job threw.
  void run(size_t count, llvm::function_ref<void(size_t)> job);

private:
  unsigned threads_;
  std::unique_ptr<llvm::StdThreadPool> helpers_; ///< Started by the first batch that needs them.
};

} // namespace ptovm
