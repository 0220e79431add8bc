#include "interp/check/run_checker.h"

#include "interp/check/memory/twin_stores.h"

namespace ptovm {
namespace {

Touch::Route routeOf(const Work &work, const Access &access) {
  if (access.kind != AccessKind::Accumulate)
    return Touch::Route::Pipe;
  const std::optional<ReduceOp> combine = work.instruction->word<Attribute::Combine>();
  if (combine == ReduceOp::Max)
    return Touch::Route::PipeMax;
  return combine == ReduceOp::Min ? Touch::Route::PipeMin : Touch::Route::PipeAdd;
}

} // namespace

RunChecker::RunChecker(const Machine &machine, std::optional<CoreId> slowCore)
    : crossFlags_(machine.coreCount()), signals_(machine.memory()), shadow_(machine.coreCount()),
      trail_(machine.coreCount()), looseEnds_(machine.coreCount()), blame_(slowCore) {
  for (const CoreId core : IdRange(machine.coreCount())) {
    cores_.emplace_back(CoreState(core));
    inherit(machine.core(core));
  }
  survey(machine.program());
}

void RunChecker::inherit(const Core &core) {
  crossFlags_.inherit(core);
  for (const auto [index, count] : llvm::enumerate(core.flags))
    for (uint32_t set = 0; set < count; ++set) {
      CoreState &state = cores_[core.id].edit();
      state.order.inherit(PipeFlag::at(index));
      state.audit.inherit(PipeFlag::at(index));
    }
}

void RunChecker::survey(const Program &program) {
  signalTensors_ = std::make_shared<const SignalTensors>(program);
  rivals_ = std::make_shared<const CrossRivals>(program.module());
}

void RunChecker::observe(const Machine &machine, const Event &event) {
  if (!signalTensors_->describes(machine.module()))
    survey(machine.program());
  const Reporter reporter{machine, findings_, trail_};
  std::visit([&](const auto &happened) { on(reporter, happened); }, event);
}

int64_t RunChecker::heldBytes() const {
  return shadow_.heldBytes() + signals_.heldBytes() + origins_.heldBytes() +
         definedness_.heldBytes();
}

void RunChecker::hash(Hasher &hasher) const {
  Canon::hash(hasher, [&](Canon &canon) {
    for (const Shared<CoreState> &core : cores_) {
      core->order.describe(canon);
      core->audit.describe(canon);
      core->units.describe(canon);
      canon.add(core->passed.size(), core->staleLooks.size());
      for (const Hazard &look : core->staleLooks)
        canon.add(look.earlier.instruction, look.later.instruction, look.laterBytes);
    }
    crossFlags_.describe(canon);
    origins_.describe(canon);
    signals_.describe(canon);
    shadow_.describe(canon);
    definedness_.describe(canon);
    clobbers_.describe(canon);
    packings_.describe(canon);
  });
}

void RunChecker::on(const Reporter &reporter, const event::LaunchEnded &event) {
  const Machine &machine = reporter.machine;
  signals_.noteLooseEnds(looseEnds_);
  if (blame_)
    blame_->finish(reporter);
  if (event.isLast) {
    for (const CoreId core : IdRange(cores_.nextId())) {
      cores_[core]->audit.reportLeftovers(machine, findings_, core);
      cores_[core]->units.reportLeftovers(machine, findings_, SIZE_MAX);
    }
    crossFlags_.reportLeftovers(machine, findings_);
    return shadow_.reportDirtyLines(reporter);
  }
  ClockTree everything;
  for (Shared<CoreState> &core : cores_) {
    CoreOrder &order = core.edit().order;
    order.settle();
    everything.join(order.scalar().core, order.scalar().own);
    order.beginEpoch();
  }
  for (Shared<CoreState> &core : cores_)
    core.edit().order.learn(Knowledge(everything));
  earlierLaunches_ = everything;
  shadow_.settle();
  signals_.settle(machine);
}

// Beside a deadlock, says what the waiting cores are missing.
void RunChecker::on(const Reporter &reporter, const event::Stopped & /*event*/) {
  const Machine &machine = reporter.machine;
  if (blame_)
    blame_->finish(reporter);
  if (machine.fault().code != Code::Deadlock)
    return;
  for (const CoreId core : IdRange(cores_.nextId())) {
    const CoreState &state = *cores_[core];
    if (!machine.core(core).queue(Pipe::M).empty())
      state.units.reportLeftovers(machine, findings_, machine.launchNumber());
    explainEndlessPoll(reporter, core);
  }
}

void RunChecker::on(const Reporter & /*reporter*/, const event::Issued &event) {
  cores_[event.origin.core].edit().audit.issue();
}

void RunChecker::on(const Reporter & /*reporter*/, const event::Fenced &event) {
  cores_[event.origin.core].edit().order.fence(event.domain);
}

void RunChecker::on(const Reporter & /*reporter*/, const event::PipesDrained &event) {
  cores_[event.origin.core].edit().order.drainPipes();
  learnAfterRivals(event.origin.core);
}

void RunChecker::learnAfterRivals(CoreId core) {
  CoreOrder &order = cores_[core].edit().order;
  if (const std::optional<Knowledge> gain = crossFlags_.gainAfterRivals(order.scalar(), {}))
    order.learn(*gain);
}

void RunChecker::noteRelease(const Clock &clock, CodeIndex instruction, bool showsDrain) {
  SyncTrail::Release release{instruction, clock.own.epoch()};
  for (const Pipe pipe : fencedPipes)
    release.drained[indexOf(pipe)] = showsDrain ? clock.own.prefix(laneOf(pipe)) : 0;
  trail_.noteRelease(clock.core, release);
  looseEnds_.noteRole(clock.core, instruction);
}

void RunChecker::on(const Reporter &reporter, const event::Enqueued &event) {
  const PipeOp &op = event.op;
  CoreState &state = cores_[event.core].edit();
  state.audit.enqueue(reporter.machine, findings_, event.core, op);
  if (op.kind == PipeOp::Kind::SetCross)
    noteRelease(state.order.scalar(), op.instruction, !op.inner);
  state.order.enqueue(op,
                      op.kind == PipeOp::Kind::Work && op.pipe == Pipe::V &&
                          reporter.machine.program().profile().has(Feature::OrderedVector),
                      op.kind == PipeOp::Kind::SetCross && rivals_->contest(op));
  if (op.kind == PipeOp::Kind::SetCross || op.kind == PipeOp::Kind::WaitCross)
    crossFlags_.noteUser(reporter.machine.module(), looseEnds_, event.core, op);
  if (op.kind != PipeOp::Kind::Work)
    return;
  QueuedOp &queued = state.order.queued(op);
  queued.readsSignal = !op.inner && beginsSignalRead(reporter.machine, event.core);
  if (!queued.readsSignal)
    return leaveWait(reporter, event.core);
  for (const OperandValue &operand : op.work->operands)
    if (const auto *tensor = std::get_if<TensorValue>(&operand))
      noteWait(reporter.machine, event.core, Buffer(tensor->address), {0, maxTensorBytes});
}

void RunChecker::on(const Reporter &reporter, const event::Completed &event) {
  using enum PipeOp::Kind;
  const PipeOp &op = event.op;
  CoreState &state = cores_[event.core].edit();
  QueuedOp &queued = state.order.queued(op);
  const Stamp position{event.core, laneOf(op.pipe), queued.count};
  if (const std::optional<Knowledge> gain = crossFlags_.gainAfterRivals(queued.clock, position))
    queued.clock.learn(*gain);
  bool gained = false;
  if (op.kind == Work) {
    gained = op.work->unit != UnitFlag::Off;
    if (gained)
      state.units.take(reporter.machine, findings_, op, queued);
    gained |= checkWork(reporter, event, queued);
  } else if (op.kind == ClearUnitFlags) {
    state.units.clear(reporter.machine, findings_, op, queued);
  } else if (op.kind == SetCross && queued.count != 0) {
    queued.clock.own.include(position.lane, position.count);
    crossFlags_.setAmongRivals(reporter, signals_, op, position, queued.clock);
  } else if (op.kind == SetCross) {
    crossFlags_.set(op, queued.clock);
  } else if (op.kind == WaitCross) {
    const Stamp passed =
        op.holdsScalar ? Stamp{event.core, Lane::Scalar, queued.issued + 1} : position;
    queued.clock.learn(
        crossFlags_.wait(reporter, signals_, op, passed, queued.clock, rivals_->contest(op)));
  }
  state.order.complete(op, gained);
  if (op.holdsScalar)
    learnAfterRivals(event.core);
}

void RunChecker::on(const Reporter &reporter, const event::Complained &event) {
  reporter.reportComplaint({event.origin.core, Pipe::S, event.origin.instruction}, event.complaint);
}

void RunChecker::on(const Reporter &reporter, const event::CrossSignalled &event) {
  crossFlags_.signal(reporter, looseEnds_, event);
}

bool RunChecker::checkWork(const Reporter &reporter, const event::Completed &event,
                           QueuedOp &queued) {
  const PipeOp &op = event.op;
  const Party party{event.core, op.pipe, op.instruction};
  for (const Complaint &complaint : event.footprint.complaints)
    reporter.reportComplaint(party, complaint);
  definedness_.complete(reporter, party, event.footprint);
  clobbers_.complete(reporter, party, event.footprint);
  packings_.complete(reporter, party, event.footprint);
  padding_.complete(reporter, party, *op.work, event.footprint);

  // Under `.sync auto` only another core can race on a scratchpad, and only a5 lets one reach it.
  const bool checksScratch = reporter.machine.kernel().sync != SyncMode::Auto ||
                             reporter.machine.program().profile().isA5();
  for (const Access &access : event.footprint.passed)
    checkAccess(reporter, op, queued, access,
                isWrite(access.kind) ? Touch::Role::Write : Touch::Role::Read);
  for (const Access &access : event.footprint.accesses) {
    if (isWrite(access.kind) || (!checksScratch && !access.buffer.isGm()))
      continue;
    if (queued.readsSignal) {
      queued.clock.learn(shadow_.releasesIn(access.buffer, access.region));
      queued.clock.learn(origins_.read(access.buffer, access.region));
    } else {
      checkAccess(reporter, op, queued, access, Touch::Role::Read);
    }
  }
  for (const Access &access : event.footprint.accesses)
    if (isWrite(access.kind) && (checksScratch || access.buffer.isGm()))
      checkAccess(reporter, op, queued, access, Touch::Role::Write);
  return queued.readsSignal;
}

void RunChecker::checkAccess(const Reporter &reporter, const PipeOp &op, const QueuedOp &queued,
                             const Access &access, Touch::Role role) {
  if (access.region.runBytes == 0)
    return;
  const Clock &clock = queued.clock;
  Touch touch;
  // A scalar load is complete at issue.
  touch.stamp = op.pipe == Pipe::S && op.holdsScalar && role == Touch::Role::Read
                    ? Stamp{clock.core, Lane::Scalar, queued.issued}
                    : Stamp{clock.core, laneOf(op.pipe), queued.count};
  touch.issued = queued.issued;
  touch.instruction = op.instruction;
  touch.tile = access.tile;
  touch.route = routeOf(*op.work, access);
  touch.role = role;
  touch.type = access.type;
  touch.inner = op.inner && !op.isPass();
  touch.twinDigest = twinDigestOf(reporter.machine, clock.core, access);

  if (touch.route == Touch::Route::PipeAdd && isFloat(access.type))
    looseEnds_.noteFloatAtomic();
  Knowledge release;
  if (touch.writes() && signalTensors_->mayHoldSignals(access.buffer)) {
    Clock done = clock;
    done.own.include(touch.stamp.lane, queued.count);
    done.own.include(fencedLaneOf(touch.stamp.lane), queued.count);
    release = done.published();
    if (access.buffer.isGm())
      noteRelease(clock, op.instruction, false);
    if (blame_)
      blame_->noteSignal(reporter, clock.core, access.buffer, access.region.bounds());
    if (access.buffer.isGm() || access.buffer.core() != clock.core)
      looseEnds_.noteSignalWrite(clock.core);
    if (signalTensors_->isAwaited(access.buffer))
      signals_.write(reporter, access, touch.route <= Touch::Route::PipeAdd, touch.stamp, release,
                     [&](const Region &word) { return shadow_.releasesIn(access.buffer, word); });
  }
  shadow_.accessByPipe(contextOf(reporter), access, touch, clock, release);
}

} // namespace ptovm
