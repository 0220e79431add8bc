// Runs jobs on several threads. The jobs of one core run in order, on one thread at a time.
//
// Only the thread that made the queue calls it. That thread also runs jobs when it has to wait.
#pragma once

#include "interp/engine/crew/job.h"

#include <condition_variable>
#include <deque>
#include <thread>

namespace ptovm {

/// Jobs are numbered in the order of their submission, from 1.
enum class Ticket : uint64_t { None };

class JobQueue {
public:
  /// A sleeping thread is woken only for `effortOfWaking` in queued jobs.
  JobQueue(const Module &module, CoreId coreCount, unsigned threads, uint64_t effortOfWaking);
  JobQueue(const JobQueue &) = delete;
  JobQueue &operator=(const JobQueue &) = delete;
  /// Jobs that have not begun are dropped.
  ~JobQueue();

  /// Whether the host gave it a thread.
  bool hasHelpers() const { return !helpers_.empty(); }
  /// The next job to fill in. It may have to wait for an old one.
  ValueJob &prepare();
  Ticket submit(uint64_t effort);

  bool isDone(Ticket ticket) const;
  Ticket lastOf(CoreId core) const { return lanes_[core].last; }
  /// With `helps`, this thread runs jobs meanwhile. It rethrows what a job threw.
  void await(Ticket ticket, bool helps);
  void awaitAll(bool helps);

private:
  struct Slot {
    ValueJob job;
    uint64_t effort = 0;
    Slot *nextOfCore = nullptr;
    std::atomic<bool> isDone = true;
  };
  struct Lane {
    Ticket last{};
    Slot *oldest = nullptr; ///< Of those that no thread has taken.
    Slot *newest = nullptr;
    bool isTaken = false;
  };
  using Lock = std::unique_lock<std::mutex>;

  static constexpr size_t slotCount = 512;

  Slot &slotOf(Ticket ticket) const { return slots_[indexOf(ticket) % slotCount]; }
  void wakeHelper();
  void serve();
  /// Runs the first jobs of the lane that has waited longest.
  void runBatch(Lock &lock);

  const Module &module_;
  size_t mostHelpers_;
  uint64_t effortOfWaking_;
  std::unique_ptr<Slot[]> slots_;
  Ticket last_{};
  std::vector<std::thread> helpers_;
  std::atomic<bool> hasFailed_ = false;

  std::mutex mutex_; ///< For all that follows, but `Lane::last`.
  IdVector<CoreId, Lane> lanes_;
  std::deque<CoreId> ready_;
  uint64_t queuedEffort_ = 0;
  size_t sleepers_ = 0;
  size_t wakeUps_ = 0; ///< That no sleeper has taken yet.
  bool isAwaited_ = false;
  bool isClosed_ = false;
  std::exception_ptr failure_;
  std::condition_variable woken_;
  std::condition_variable progressed_;
};

} // namespace ptovm
