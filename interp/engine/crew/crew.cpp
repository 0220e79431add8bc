#include "interp/engine/crew/crew.h"

#include <llvm/Support/SaveAndRestore.h>

namespace ptovm {

Crew::Crew(Machine &machine, HostThreads threads) : machine_(machine), threads_(threads) {
  machine_.memory().pending().attach(this);
}

Crew::~Crew() {
  try {
    awaitAll();
    // NOLINTNEXTLINE(bugprone-empty-catch): jobs are left only if another error ends the run.
  } catch (...) {
  }
  machine_.memory().pending().attach(nullptr);
}

ValueJob *Crew::offer(CoreId core, const std::shared_ptr<const Work> &work) {
  const auto [effort, isRefused] = pasts_.lookup(work->instruction);
  // Small work follows its core's other jobs, or it would have to wait for them.
  if ((effort < threads_.leastEffort && (!queue_ || queue_->isDone(queue_->lastOf(core)))) ||
      isRefused)
    return nullptr;
  offeredEffort_ += effort;
  if (!queue_ && offeredEffort_ >= 200 * threads_.leastEffort)
    queue_.emplace(machine_.module(), machine_.coreCount(), threads_.count,
                   100 * threads_.leastEffort);
  if (!queue_ || !queue_->hasHelpers())
    return nullptr;
  ValueJob &job = queue_->prepare();
  job.reset(core, work);
  return &job;
}

void Crew::dropFinished(std::deque<Claim> &claims) const {
  while (!claims.empty() && queue_->isDone(claims.front().ticket))
    claims.pop_front();
}

void Crew::submit(ValueJob &job, llvm::ArrayRef<Access> accesses, uint64_t effort) {
  for (const Access &access : accesses) {
    awaitConflicts(access.buffer, access.region, isWrite(access.kind), job.owner());
    job.pages().borrow(machine_.memory(), access.buffer, access.region, isWrite(access.kind));
  }
  const Ticket ticket = queue_->submit(effort);
  for (const Access &access : accesses) {
    Claims &claims = claims_[access.buffer];
    std::deque<Claim> &list = isWrite(access.kind) ? claims.writes : claims.reads;
    dropFinished(list);
    list.push_back({access.region.bounds(), ticket, job.owner(), access.region});
  }
}

void Crew::doInPlace(CoreId core, const Work &work, llvm::function_ref<uint64_t()> carryOut) {
  await(core);
  const llvm::SaveAndRestore inside(helps_, false);
  if (const uint64_t effort = carryOut(); effort >= threads_.leastEffort)
    pasts_[work.instruction].effort = effort;
}

void Crew::awaitConflicts(Buffer buffer, const Region &region, bool writes,
                          std::optional<CoreId> exempt) {
  const auto claims = claims_.find(buffer);
  if (claims == claims_.end())
    return;
  const ByteRange bounds = region.bounds();
  const auto awaitAmong = [&](std::deque<Claim> &list) {
    dropFinished(list);
    for (const Claim &claim : list)
      if (claim.bounds.overlaps(bounds) && claim.core != exempt && !queue_->isDone(claim.ticket) &&
          !claim.region.firstOverlap(region).empty())
        queue_->await(claim.ticket, helps_);
  };
  awaitAmong(claims->second.writes);
  if (writes)
    awaitAmong(claims->second.reads);
}

void Crew::await(Buffer buffer, ByteRange bytes, bool writes) {
  awaitConflicts(buffer, Region::of(bytes), writes, std::nullopt);
}

void Crew::await(CoreId core) {
  if (queue_)
    queue_->await(queue_->lastOf(core), helps_);
}

void Crew::awaitAll() {
  if (queue_)
    queue_->awaitAll(helps_);
}

} // namespace ptovm
