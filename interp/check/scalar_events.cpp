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
  const bool isSignalRead = beginsSignalRead(reporter.machine, origin.core);
  if (isLoad && (origin.inner || isSignalRead))
    return readSignal(reporter, event, touch);
  if ((route == Touch::Route::Atomic || route == Touch::Route::PostedAdd) && isFloat(touch.type))
    looseEnds_.noteFloatAtomic();
  if (route == Touch::Route::Atomic) {
    readSignal(reporter, event, touch);
    // A failed attempt on a lock is only a signal read. With min and max, a race decides the value.
    const AtomicOp op =
        *reporter.machine.module().code[origin.instruction].word<Attribute::AtomicOp>();
    if (event.value == event.previous && op != AtomicOp::Min && op != AtomicOp::Max)
      return;
  }
  leaveWait(reporter, origin.core);
  if (!isLoad && signalTensors_->mayHoldSignals(Buffer(event.address)))
    return writeSignal(reporter, event, touch);
  if (!isLoad)
    cores_[origin.core].edit().quietSince.reset();
  shadow_.accessByScalar(contextOf(reporter), event.address, touch, order.scalar());
}

void RunChecker::writeSignal(const Reporter &reporter, const event::ScalarAccess &event,
                             Touch touch) {
  // An epoch of its own lets a reader learn that this one write has landed.
  CoreOrder &order = cores_[touch.core()].edit().order;
  order.beginEpoch();
  touch.issued = touch.stamp.count = order.now();
  shadow_.accessByScalar(contextOf(reporter), event.address, touch, order.scalar());

  const Stamp landing{touch.core(), landingLaneOf(touch.route), touch.stamp.count};
  Clock done = order.scalar();
  // Taking in the empty epochs before it makes one island of a long series of unfenced signals.
  const bool joinsUp =
      landing.lane == Lane::Posted && !signalTensors_->isAwaited(Buffer(event.address));
  const std::optional<Count> quietSince =
      std::exchange(cores_[touch.core()].edit().quietSince,
                    joinsUp ? std::optional(landing.count) : std::nullopt);
  done.own.include(
      {landing.lane, joinsUp && quietSince ? *quietSince + 1 : landing.count, landing.count});
  // A line lands whole, with the core's earlier stores to it.
  if (touch.route == Touch::Route::Cached)
    for (const Count epoch : shadow_.pendingStores(event.address.line(), order.scalar()))
      done.own.include(Lane::Flushed, epoch);
  const Knowledge release = done.published();
  noteRelease(order.scalar(), touch.instruction,
              reporter.machine.module().code[touch.instruction].opcode != Opcode::SyncAll);
  order.beginEpoch();
  looseEnds_.noteSignalWrite(touch.core());
  // Copies filled from now on hold an atomic's value.
  if (touch.route == Touch::Route::Atomic)
    order.learn({});

  const Buffer buffer(event.address);
  if (blame_)
    blame_->noteSignal(reporter, touch.core(), buffer, bytesAt(event.address, touch.type));
  if (signalTensors_->isPolled(buffer))
    origins_.write(event, touch.stamp, release);
  if (signalTensors_->isAwaited(buffer))
    signals_.write(reporter, event, landing, release,
                   [&](const Region &word) { return shadow_.releasesIn(buffer, word); });
}

void RunChecker::on(const Reporter &reporter, const event::CacheCommand &event) {
  if (cores_[event.origin.core]->quietSince)
    cores_[event.origin.core].edit().quietSince.reset();
  shadow_.clean(reporter, event, cores_[event.origin.core]->order.scalar());
}

void RunChecker::on(const Reporter & /*reporter*/, const event::LineFilled &event) {
  if (signalTensors_->isPolled(Buffer(event.line)))
    origins_.fill(event.origin.core, event.line);
}

void RunChecker::on(const Reporter & /*reporter*/, const event::LineRemoved &event) {
  if (signalTensors_->isPolled(Buffer(event.line)))
    origins_.remove(event);
}

void RunChecker::on(const Reporter &reporter, const event::Landed &event) {
  const Buffer buffer(event.write.address);
  if (signalTensors_->isPolled(buffer))
    origins_.land(event.core, event.write.id);
  if (signalTensors_->isAwaited(buffer))
    signals_.land(reporter.machine, event.write);
}

} // namespace ptovm
