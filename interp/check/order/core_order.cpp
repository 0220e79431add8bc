#include "interp/check/order/core_order.h"

#include "isa/table/inner_sync.h"

#include <algorithm>

namespace ptovm {
namespace {

bool isCounted(const PipeOp &op) {
  return op.kind == PipeOp::Kind::Work || op.kind == PipeOp::Kind::ClearUnitFlags ||
         (op.kind == PipeOp::Kind::WaitCross && !op.holdsScalar);
}

/// Scalar accesses to UB keep their order among themselves, and a claim there releases nothing.
bool hasPipeClaim(const PipeOp &op) {
  return op.kind == PipeOp::Kind::Work && op.pipe != Pipe::S && !op.work->claim.empty();
}

/// A result register of `v` orders no access to UB, unless the scalar unit waits to read it.
bool gainsFromClaims(const PipeOp &op) {
  return hasPipeClaim(op) && op.work->followsClaims && (op.pipe != Pipe::V || op.holdsScalar);
}

} // namespace

CoreOrder::CoreOrder(CoreId core) {
  scalar_.core = core;
  for (PipeState &pipe : pipes_)
    pipe.passed = pipe.exported = scalar_;
  beginEpoch();
}

const std::shared_ptr<const Clock> &CoreOrder::snapshot() {
  if (!snapshot_)
    snapshot_ = std::make_shared<const Clock>(scalar_);
  return snapshot_;
}

void CoreOrder::learn(const Knowledge &knowledge) {
  scalar_.learn(knowledge);
  snapshot_.reset();
}

void CoreOrder::fence(FenceDomain domain) {
  CoreClock &own = scalar_.own;
  if (domain == FenceDomain::All || domain == FenceDomain::Ub)
    own.raise(laneOf(Pipe::S), pipes_[indexOf(Pipe::S)].counted);
  if (domain == FenceDomain::All || domain == FenceDomain::Ddr) {
    own.raise(Lane::Posted, now());
    const CoreClock drained = own;
    for (const Pipe pipe : fencedPipes)
      own.raise(fencedLaneOf(laneOf(pipe)), drained.prefix(laneOf(pipe)));
    for (const CoreClock::Island &island : drained.islands())
      for (Count count = island.first;
           fencedLaneOf(island.lane) != island.lane && count <= island.last; ++count)
        own.include(fencedLaneOf(island.lane), count);
  }
  beginEpoch();
  snapshot_.reset();
}

void CoreOrder::drain(Pipe which) {
  PipeState &pipe = pipes_[indexOf(which)];
  scalar_.own.raise(laneOf(which), pipe.counted);
  for (Clock *clock : {&pipe.passed, &pipe.exported}) {
    if (clock->own.epoch() == 0 && clock->others.all().empty())
      continue;
    scalar_.join(*clock);
    *clock = {scalar_.core, {}, {}};
  }
  pipe.exports = false;
  pipe.claims.clear();
}

void CoreOrder::drainPipes() {
  for (const Pipe pipe : IdRange(Pipe::Dma))
    drain(pipe);
  releases_.clear();
  scalar_.own.raise(Lane::Signalled, now());
  beginEpoch();
  snapshot_.reset();
}

void CoreOrder::settle() {
  drain(Pipe::Dma);
  drainPipes();
  fence(FenceDomain::All);
}

void CoreOrder::enqueue(const PipeOp &op, bool isPipeOrdered, bool needsStamp) {
  PipeState &pipe = pipes_[indexOf(op.pipe)];
  QueuedOp &entry = pipe.queue.emplace_back();
  entry.id = op.id;
  entry.issued = now();
  entry.holdsPipe = op.holdsPipe();
  entry.followsWork = op.followsWork() || isPipeOrdered;
  // Folding the scalar clock in first lets the two share their trees, so the next join is free.
  pipe.passed.others.join(scalar_.others);
  entry.clock = pipe.passed;
  entry.clock.own.join(scalar_.own);
  if (entry.followsWork) {
    entry.clock.own.raise(laneOf(op.pipe), pipe.counted);
    if (pipe.exports)
      entry.clock.join(pipe.exported);
  }
  if (op.kind == PipeOp::Kind::SetFlag && op.pipe == Pipe::S)
    entry.clock.own.raise(Lane::Signalled, now());
  if (op.step && op.step->kind == InnerStep::Kind::Resume)
    entry.clock.own.raise(laneOf(Pipe::S), pipes_[indexOf(Pipe::S)].counted);
  if (gainsFromClaims(op)) {
    entry.followedClaim = op.work->claim;
    for (const auto &[claim, clock] : pipe.claims)
      if (claim.overlaps(entry.followedClaim))
        entry.clock.join(clock);
  }
  if (needsStamp || isCounted(op))
    entry.count = ++pipe.counted;
  beginEpoch();
}

QueuedOp &CoreOrder::queued(const PipeOp &op) {
  return *std::ranges::find(pipes_[indexOf(op.pipe)].queue, op.id, &QueuedOp::id);
}

void CoreOrder::exchangeFlags(const PipeOp &op, Clock &clock) {
  using enum PipeOp::Kind;
  if ((op.kind == SetFlag || op.kind == WaitFlag) && op.flag.from == Pipe::Dma) {
    // Each asynchronous transfer sets the flag once, and gains nothing on its way.
    if (op.kind == WaitFlag)
      clock.own.raise(laneOf(Pipe::Dma), ++awaitedTransfers_);
  } else if (op.kind == SetFlag) {
    raisedFlags_.push(op.flag, clock);
  } else if (op.kind == WaitFlag) {
    clock.join(raisedFlags_.take(op.flag));
  } else if (op.kind == GetBuf || op.kind == RlsBuf) {
    // Without blocking it is the release that waits. Two sections on one pipe are not ordered.
    const bool waits = (op.kind == GetBuf) == (op.mutex.mode == MutexMode::Blocking);
    MutexRelease *own = nullptr;
    for (MutexRelease &release : releases_) {
      if (release.id == op.mutex.id && release.pipe == op.pipe)
        own = &release;
      else if (release.id == op.mutex.id && waits)
        clock.join(release.clock);
    }
    if (op.kind == RlsBuf && own)
      own->clock.join(clock);
    else if (op.kind == RlsBuf)
      releases_.push_back({op.mutex.id, op.pipe, clock});
  }
}

void CoreOrder::passOn(PipeState &pipe, size_t position, const PipeOp &op, bool exportsClock) {
  const QueuedOp &done = pipe.queue[position];
  const ByteRange claim = hasPipeClaim(op) ? op.work->claim : ByteRange{};
  if (!done.holdsPipe && !exportsClock && claim.empty())
    return;
  for (QueuedOp &later : llvm::MutableArrayRef(pipe.queue).drop_front(position + 1)) {
    if (done.holdsPipe || (exportsClock && later.followsWork) ||
        claim.overlaps(later.followedClaim))
      later.clock.join(done.clock);
    if (done.holdsPipe && later.holdsPipe)
      break;
  }
  if (done.holdsPipe)
    pipe.passed.join(done.clock);
  if (exportsClock) {
    pipe.exported.join(done.clock);
    pipe.exports = true;
  }
  if (!claim.empty()) {
    const auto same = std::ranges::find(pipe.claims, claim, &std::pair<ByteRange, Clock>::first);
    if (same == pipe.claims.end())
      pipe.claims.emplace_back(claim, done.clock);
    else
      same->second.join(done.clock);
  }
}

void CoreOrder::complete(const PipeOp &op, bool exportsClock) {
  PipeState &pipe = pipes_[indexOf(op.pipe)];
  const auto done = std::ranges::find(pipe.queue, op.id, &QueuedOp::id);
  exchangeFlags(op, done->clock);
  // Only a later set needs to show that a wait is past, and that exports the whole prefix.
  if (done->count != 0 && (op.kind != PipeOp::Kind::WaitCross ||
                           done->clock.own.knows(laneOf(op.pipe), done->count - 1)))
    done->clock.own.include(laneOf(op.pipe), done->count);
  passOn(pipe, static_cast<size_t>(done - pipe.queue.begin()), op, exportsClock);
  if (op.holdsScalar && !op.postsWrites) {
    scalar_.join(done->clock);
    snapshot_.reset();
  }
  pipe.queue.erase(done);
}

void CoreOrder::describe(Canon &canon) const {
  canon.clock(scalar_);
  for (size_t index = 0; index < pipeCount; ++index) {
    const PipeState &pipe = pipes_[index];
    // Later operations see these only together with the scalar clock.
    Clock next = pipe.passed;
    next.join(scalar_);
    canon.clock(next);
    if (pipe.exports)
      next.join(pipe.exported);
    canon.clock(next);
    canon.add(pipe.queue.size());
    for (const QueuedOp &op : pipe.queue) {
      if (op.count != 0)
        canon.stamp({scalar_.core, static_cast<Lane>(index), op.count});
      canon.add(op.readsSignal);
      canon.clock(op.clock);
    }
    for (const auto &claim : pipe.claims) {
      canon.unordered([&] {
        canon.add('c', scalar_.core, index, claim.first);
        canon.clock(claim.second);
      });
    }
  }
  for (Count count = awaitedTransfers_; count < pipes_[indexOf(Pipe::Dma)].counted; ++count)
    canon.stamp({scalar_.core, laneOf(Pipe::Dma), count + 1});
  const auto raised = raisedFlags_.entries();
  for (const auto *entry = raised.begin(); entry != raised.end(); ++entry) {
    canon.unordered([&] {
      canon.add('f', scalar_.core, entry->flag, entry->count,
                std::count_if(raised.begin(), entry,
                              [&](const auto &older) { return older.flag == entry->flag; }));
      canon.clock(entry->set);
    });
  }
  for (const MutexRelease &release : releases_) {
    canon.unordered([&] {
      canon.add('m', scalar_.core, release.id, release.pipe);
      canon.clock(release.clock);
    });
  }
}

} // namespace ptovm
