// The part of `RunChecker` that follows the scalar unit's use of GM.
#include "interp/check/run_checker.h"

namespace ptovm {
namespace {

using ScalarKind = event::ScalarAccess::Kind;

Touch::Route routeOf(ScalarKind kind) {
  switch (kind) {
  case ScalarKind::BypassLoad:
  case ScalarKind::BypassStore:
    return Touch::Route::Bypass;
  case ScalarKind::Atomic:
    return Touch::Route::Atomic;
  case ScalarKind::PostedAdd:
    return Touch::Route::PostedAdd;
  default:
    return Touch::Route::Cached;
  }
}

/// The lane in which a write is known to be in GM.
Lane landingLaneOf(Touch::Route route) {
  if (route == Touch::Route::Atomic)
    return Lane::Scalar;
  return route == Touch::Route::Cached ? Lane::Flushed : Lane::Posted;
}

AtomicOp atomicOpOf(const Machine &machine, const event::ScalarAccess &atomic) {
  return *machine.module().code[atomic.origin.instruction].word<Attribute::AtomicOp>();
}

} // namespace

void RunChecker::on(const Reporter &reporter, const event::ScalarAccess &event) {
  const Origin &origin = event.origin;
  if (event.kind == ScalarKind::DroppedStore)
    return reporter.reportDroppedWrite(event);
  CoreOrder &order = cores_[origin.core].edit().order;
  const Touch::Route route = routeOf(event.kind);
  if (route == Touch::Route::Cached && !shadow_.findCopy(origin.core, event.address.line()))
    shadow_.fill(origin, event.address.line(), order.snapshot());
  if (event.kind == ScalarKind::Preload)
    return;
  definedness_.access(reporter, event);

  Touch touch;
  touch.stamp = {origin.core, Lane::Scalar, order.now()};
  touch.issued = order.now();
  touch.instruction = origin.instruction;
  touch.route = route;
  touch.type = event.value.type;
  touch.inner = origin.inner;
  const bool isLoad = event.kind == ScalarKind::CachedLoad || event.kind == ScalarKind::BypassLoad;
  touch.role = isLoad ? Touch::Role::Read : Touch::Role::Write;
  if (isLoad && (origin.inner || flagReads_->isFlagLoad(origin.instruction)))
    return readFlag(reporter, event, touch);
  if (route == Touch::Route::Atomic) {
    readFlag(reporter, event, touch);
    // A failed attempt on a lock is only a flag read. With min and max, a race decides the value.
    const AtomicOp op = atomicOpOf(reporter.machine, event);
    if (event.value == event.previous && op != AtomicOp::Min && op != AtomicOp::Max)
      return;
  }
  if (!isLoad && flagReads_->mayHoldFlags(Buffer(event.address)))
    return writeFlag(reporter, event, touch);
  shadow_.accessByScalar({reporter, signals_}, event.address, touch, order.scalar());
}

void RunChecker::readFlag(const Reporter &reporter, const event::ScalarAccess &event, Touch touch) {
  CoreState &state = cores_[touch.core()].edit();
  const bool isAtomic = event.kind == ScalarKind::Atomic;
  touch.role =
      flagReads_->isUnrefreshed(touch.instruction) ? Touch::Role::StuckPoll : Touch::Role::FlagRead;
  FlagRead read{touch, event.address, false};
  if (event.kind == ScalarKind::CachedLoad)
    read.hitAgain =
        std::exchange(shadow_.findCopy(touch.core(), event.address.line())->reread, true);
  state.lastFlagRead = read;
  // An inner load is fresh, and its instruction gains only when it passes.
  if (touch.inner)
    return;
  if (!isAtomic)
    shadow_.accessByScalar({reporter, signals_}, read.address, touch, state.order.scalar());

  // Arithmetic on an unfenced store gives what the schedule pleases; a lock retries.
  const bool relies = isAtomic && !flagReads_->isFlagLoad(touch.instruction) &&
                      atomicOpOf(reporter.machine, event) != AtomicOp::Cas;
  Knowledge gain = origins_.read(event, relies ? &state.order.scalar() : nullptr);
  gain.join(
      shadow_.releasesIn(Buffer(read.address), Region::of(bytesAt(read.address, touch.type))));
  acquire(read, gain);
}

void RunChecker::acquire(const FlagRead &read, const Knowledge &gain) {
  CoreOrder &order = cores_[read.touch.core()].edit().order;
  order.learn(gain);
  shadow_.relyOnStores(read.touch, read.address, order.scalar());
  LineCopy *copy = shadow_.findCopy(read.touch.core(), read.address.line());
  if (copy && read.touch.route == Touch::Route::Cached)
    copy->noteFlag(read.address.offsetInLine(), gain.all());
}

void RunChecker::writeFlag(const Reporter &reporter, const event::ScalarAccess &event,
                           Touch touch) {
  // An epoch of its own lets a reader learn that this one write has landed.
  CoreOrder &order = cores_[touch.core()].edit().order;
  order.beginEpoch();
  touch.issued = touch.stamp.count = order.now();
  shadow_.accessByScalar({reporter, signals_}, event.address, touch, order.scalar());

  const Stamp landing{touch.core(), landingLaneOf(touch.route), touch.stamp.count};
  Clock done = order.scalar();
  done.own.include(landing.lane, landing.count);
  // A line lands whole, with the core's earlier stores to it.
  if (touch.route == Touch::Route::Cached)
    for (const Count epoch : shadow_.pendingStores(event.address.line(), order.scalar()))
      done.own.include(Lane::Flushed, epoch);
  const Knowledge release = done.published();
  noteRelease(order.scalar(), touch.instruction,
              reporter.machine.module().code[touch.instruction].opcode != Opcode::SyncAll);
  order.beginEpoch();
  // Copies filled from now on hold an atomic's value.
  if (touch.route == Touch::Route::Atomic)
    order.learn({});

  const Buffer buffer(event.address);
  if (flagReads_->isPolled(buffer))
    origins_.write(event, touch.stamp, release);
  if (flagReads_->isAwaited(buffer))
    signals_.write(reporter, event, landing, release,
                   [&](const Region &word) { return shadow_.releasesIn(buffer, word); });
}

void RunChecker::on(const Reporter &reporter, const event::SignalPassed &event) {
  const CoreId core = event.origin.core;
  CoreState &state = cores_[core].edit();
  if (event.isFirst)
    state.passed.clear();
  state.passed.push_back(event);
  if (!event.isLast)
    return;
  bool isWeak = false;
  FlagRead read = *state.lastFlagRead;
  for (const event::SignalPassed &signal : std::exchange(state.passed, {})) {
    state.order.beginEpoch();
    const SignalCell::Passage passage =
        signals_.pass(reporter.machine, signal, state.order.scalar(), [&](const Region &word) {
          return shadow_.releasesIn(Buffer(signal.address), word);
        });
    isWeak |= passage.isWeak;
    read.address = signal.address;
    acquire(read, passage.gain);
  }
  trail_.noteWait(core, isWeak ? std::optional(event.origin.instruction) : std::nullopt);
}

// The loop has gone round on one copy, so whatever it invalidates is not this line.
void RunChecker::on(const Reporter &reporter, const event::Parked &event) {
  const CoreState &state = *cores_[event.origin.core];
  const std::optional<FlagRead> &read = state.lastFlagRead;
  if (!read || !read->hitAgain || read->touch.role == Touch::Role::StuckPoll)
    return;
  const LineCopy *copy = shadow_.findCopy(event.origin.core, read->address.line());
  if (!copy || !copy->reread)
    return;
  Touch touch = read->touch;
  touch.role = Touch::Role::StuckPoll;
  shadow_.accessByScalar({reporter, signals_}, read->address, touch, state.order.scalar());
}

void RunChecker::on(const Reporter &reporter, const event::CacheCommand &event) {
  shadow_.clean(reporter, event, cores_[event.origin.core]->order.scalar());
}

void RunChecker::on(const Reporter & /*reporter*/, const event::LineFilled &event) {
  if (flagReads_->isPolled(Buffer(event.line)))
    origins_.fill(event.origin.core, event.line);
}

void RunChecker::on(const Reporter & /*reporter*/, const event::LineRemoved &event) {
  if (flagReads_->isPolled(Buffer(event.line)))
    origins_.remove(event);
}

void RunChecker::on(const Reporter &reporter, const event::Landed &event) {
  const Buffer buffer(event.write.address);
  if (flagReads_->isPolled(buffer))
    origins_.land(event.core, event.write.id);
  if (flagReads_->isAwaited(buffer))
    signals_.land(reporter.machine, event.write);
}

} // namespace ptovm
