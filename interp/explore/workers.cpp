#include "interp/explore/workers.h"

#include <llvm/Support/ThreadPool.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <vector>

namespace ptovm {

Workers::Workers(unsigned threads) : threads_(std::max(threads, 1U)) {}

Workers::~Workers() = default;

void Workers::run(size_t count, llvm::function_ref<void(size_t)> job) {
  constexpr size_t fewestJobsForAThread = 4;
  const size_t threads = std::clamp<size_t>(count / fewestJobsForAThread, 1, threads_);
  if (threads > 1 && !helpers_)
    helpers_ = std::make_unique<llvm::StdThreadPool>(llvm::hardware_concurrency(threads_ - 1));

  std::atomic<size_t> next = 0;
  std::vector<std::exception_ptr> failures(threads);
  const auto work = [&](size_t thread) {
    try {
      for (size_t index = next++; index < count; index = next++)
        job(index);
    } catch (...) {
      failures[thread] = std::current_exception();
    }
  };
  for (size_t thread = 1; thread < threads; ++thread)
    helpers_->async([&work, thread] { work(thread); });
  work(0);
  if (threads > 1)
    helpers_->wait();
  for (const std::exception_ptr &failure : failures)
    if (failure)
      std::rethrow_exception(failure);
}

} // namespace ptovm
