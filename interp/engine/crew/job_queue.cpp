#include "interp/engine/crew/job_queue.h"

namespace ptovm {

JobQueue::JobQueue(const Module &module, CoreId coreCount, unsigned threads,
                   uint64_t effortOfWaking)
    : module_(module), mostHelpers_(threads - 1), effortOfWaking_(effortOfWaking),
      slots_(std::make_unique<Slot[]>(slotCount)), lanes_(indexOf(coreCount)) {
  const Lock lock(mutex_);
  wakeHelper();
}

JobQueue::~JobQueue() {
  {
    const Lock lock(mutex_);
    isClosed_ = true;
  }
  woken_.notify_all();
  for (std::thread &helper : helpers_)
    helper.join();
}

void JobQueue::wakeHelper() {
  if (sleepers_ > 0) {
    --sleepers_;
    ++wakeUps_;
    woken_.notify_one();
  } else if (helpers_.size() < mostHelpers_) {
    try {
      helpers_.emplace_back([this] { serve(); });
    } catch (const std::system_error &) {
      mostHelpers_ = helpers_.size(); // Fewer threads give the same results.
    }
  }
}

ValueJob &JobQueue::prepare() {
  const uint64_t next = indexOf(last_) + 1;
  if (next > slotCount)
    await(Ticket{next - slotCount}, true);
  return slotOf(Ticket{next}).job;
}

Ticket JobQueue::submit(uint64_t effort) {
  Slot &slot = slotOf(last_ = Ticket{indexOf(last_) + 1});
  slot.effort = effort;
  slot.nextOfCore = nullptr;
  slot.isDone.store(false, std::memory_order_relaxed);
  const Lock lock(mutex_);
  Lane &lane = lanes_[slot.job.owner()];
  lane.last = last_;
  if (!lane.oldest && !lane.isTaken)
    ready_.push_back(slot.job.owner());
  (lane.oldest ? lane.newest->nextOfCore : lane.oldest) = &slot;
  lane.newest = &slot;
  queuedEffort_ += effort;
  if (queuedEffort_ >= effortOfWaking_ && ready_.size() > wakeUps_)
    wakeHelper();
  return last_;
}

bool JobQueue::isDone(Ticket ticket) const {
  return ticket == Ticket::None || indexOf(ticket) + slotCount <= indexOf(last_) ||
         slotOf(ticket).isDone.load(std::memory_order_acquire);
}

void JobQueue::await(Ticket ticket, bool helps) {
  if (isDone(ticket) && !hasFailed_)
    return;
  Lock lock(mutex_);
  while (!isDone(ticket)) {
    if (helps && !ready_.empty()) {
      const CoreId owner = slotOf(ticket).job.owner();
      if (const auto own = std::ranges::find(ready_, owner); own != ready_.end())
        std::rotate(ready_.begin(), own, own + 1);
      runBatch(lock);
      continue;
    }
    if (!ready_.empty())
      wakeHelper();
    isAwaited_ = true;
    progressed_.wait(lock);
    isAwaited_ = false;
  }
  if (hasFailed_.exchange(false))
    std::rethrow_exception(failure_);
}

void JobQueue::awaitAll(bool helps) {
  for (uint64_t back = std::min<uint64_t>(indexOf(last_), slotCount); back > 0; --back)
    await(Ticket{indexOf(last_) + 1 - back}, helps);
}

void JobQueue::serve() {
  Lock lock(mutex_);
  while (!isClosed_) {
    // Taking each job as it comes would cost more in locks than it saves.
    if (!ready_.empty() && (isAwaited_ || queuedEffort_ >= effortOfWaking_ / 4)) {
      runBatch(lock);
      continue;
    }
    ++sleepers_;
    woken_.wait(lock, [&] { return wakeUps_ > 0 || isClosed_; });
    --wakeUps_;
  }
}

void JobQueue::runBatch(Lock &lock) {
  const CoreId core = ready_.front();
  ready_.pop_front();
  Lane &lane = lanes_[core];
  llvm::SmallVector<Slot *, 32> batch;
  uint64_t effort = 0;
  do {
    batch.push_back(std::exchange(lane.oldest, lane.oldest->nextOfCore));
    effort += batch.back()->effort;
  } while (lane.oldest && batch.size() < batch.capacity() && effort < 8 * effortOfWaking_);
  queuedEffort_ -= effort;
  lane.isTaken = true;

  lock.unlock();
  for (Slot *slot : batch) {
    try {
      slot->job.compute(module_);
    } catch (...) {
      const Lock failing(mutex_);
      failure_ = std::current_exception();
      hasFailed_ = true;
    }
    slot->isDone.store(true, std::memory_order_release);
  }
  lock.lock();

  lane.isTaken = false;
  if (lane.oldest)
    ready_.push_back(core);
  if (isAwaited_)
    progressed_.notify_one();
}

} // namespace ptovm
