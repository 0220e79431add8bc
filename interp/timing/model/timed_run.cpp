// The clock: alarms ring in the order of their times, and each wakes the cores that it concerns.
#include "interp/timing/model/timed_run.h"

#include "interp/engine/readiness.h"
#include "isa/support/overloaded.h"

namespace ptovm {
namespace {

bool isRaised(const std::atomic<bool> *flag) {
  return flag != nullptr && flag->load(std::memory_order_relaxed);
}

} // namespace

TimedRun::TimedRun(const TimedProgram &timed, Values values, PathKeys keys)
    : timed_(timed), values_(values), keys_(std::move(keys)),
      machine_(timed.program, {.staysOpen = timed.itinerary != nullptr,
                               .spelling = timed.options.spelling,
                               .queuesCrossSets = true,
                               .skipsValues = values == Values::Skipped}),
      costs_(machine_.module()), cores_(indexOf(machine_.coreCount())),
      progress_(indexOf(machine_.coreCount())) {
  loadInputs(machine_, timed.options);
}

void TimedRun::observe(const Machine & /*machine*/, const Event &event) {
  const auto noteStep = [&](Origin origin, TimedStep::Kind kind) {
    turn_.instruction = origin.instruction;
    turn_.kind = kind;
  };
  std::visit(Overloaded{
                 [&](const event::Issued &issued) {
                   noteStep(issued.origin, TimedStep::Kind::Issue);
                   turn_.begins = true;
                   notePrefetch(issued.origin);
                 },
                 [&](const event::ScalarAccess &access) {
                   noteStep(access.origin, TimedStep::Kind::Scalar);
                   noteAccess(access);
                 },
                 [&](const event::CacheCommand &command) {
                   if (command.atExit)
                     return;
                   noteStep(command.origin, TimedStep::Kind::Scalar);
                   turn_.stall.occupancy += costs_.cacheClean;
                 },
                 [&](const event::Fenced &fence) { noteStep(fence.origin, TimedStep::Kind::Sync); },
                 [&](const event::PipesDrained &drain) {
                   noteStep(drain.origin, TimedStep::Kind::Issue);
                   addDrain(*cores_[drain.origin.core], drain.origin.instruction, nullptr);
                 },
                 [&](const event::Enqueued &queued) {
                   noteStep({queued.core, queued.op.instruction}, TimedStep::Kind::Issue);
                   noteEnqueued(queued);
                 },
                 [&](const event::Completed &completion) { noteCompleted(completion); },
                 [&](const event::Halted &) { turn_.halts = true; },
                 [](const auto &) {},
             },
             event);
}

void TimedRun::apply(const Action &action, PipeSet pipes) {
  machine_.apply(action, observers_);
  for (CoreId id : machine_.affectedCores())
    wake(id, pipes);
}

TimedRun::Alarm &TimedRun::setAlarmAt(Cycles time, Alarm::Kind kind, TimedLane lane, Leg last) {
  ++cores_[lane.core]->alarms;
  Alarm &alarm = alarms_.add(time);
  alarm.kind = kind;
  alarm.lane = lane;
  alarm.legs = {Leg{}, last};
  return alarm;
}

TimedRun::Alarm &TimedRun::setAlarm(Alarm::Kind kind, TimedLane lane, Leg leg) {
  Alarm &alarm = setAlarmAt(now_ + leg.cycles, kind, lane, leg);
  alarm.path = cause_;
  return alarm;
}

void TimedRun::ringNextAlarm() {
  Alarm alarm = alarms_.take();
  now_ = alarms_.now();
  cause_ = std::move(alarm.path);
  Cycles time = now_ - alarm.legs[0].cycles - alarm.legs[1].cycles;
  for (const auto [instruction, cycles, isLatency] : alarm.legs)
    if (cycles > 0) {
      cause_.extend(keys_({alarm.lane, instruction, {time, time + cycles}, isLatency}), cycles);
      time += cycles;
    }

  ActiveCore &core = *cores_[alarm.lane.core];
  --core.alarms;
  wake(core.id, alarm.kind == Alarm::Kind::TurnOver ? core.fed : only(alarm.lane.pipe));
  switch (alarm.kind) {
  case Alarm::Kind::TurnOver:
    core.isInTurn = false;
    for (; core.fed != 0; core.fed &= static_cast<PipeSet>(core.fed - 1)) {
      Lane &lane = core.lanes[static_cast<size_t>(std::countr_zero(core.fed))];
      lane.issued = lane.jobs.size();
    }
    return;
  case Alarm::Kind::PieceOver:
    return takePiece(core, alarm.lane.pipe);
  case Alarm::Kind::JobOver:
    return endJob(core, alarm.lane.pipe);
  case Alarm::Kind::SetArrives:
    return completeSet(core.id, alarm.id);
  case Alarm::Kind::WriteLands:
    if (machine_.status() == Machine::Status::Running &&
        machine_.core(core.id).findPosted(alarm.id))
      apply(Action::land(core.id, alarm.id), {});
    return;
  }
}

void TimedRun::wake(CoreId id, PipeSet pipes) {
  ActiveCore *core = cores_[id].get();
  if (!core)
    return;
  core->awake |= pipes;
  if (!std::exchange(core->isAwake, true))
    awake_.push_back(id);
}

/// Starts all that can start now on the cores that are awake.
void TimedRun::settle() {
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows on the way.
  for (size_t next = 0; next < awake_.size(); ++next) {
    ActiveCore &core = *cores_[awake_[next]];
    if (!core.asides.empty())
      passAsides(core);
    while (core.awake != 0) {
      const auto pipe = static_cast<Pipe>(std::countr_zero(core.awake));
      core.awake ^= only(pipe);
      if (!core.lanes[indexOf(pipe)].jobs.empty())
        advance(core, pipe);
    }
    core.isAwake = false;
    if (mayIssue(core))
      takeTurn(core);
    else if (core.hasHalted && core.jobs + core.alarms == 0 && core.asides.empty() &&
             !timed_.itinerary)
      release(core.id);
  }
  awake_.clear();
}

/// No alarm is set. The machine may still allow what a card would not, such as work that overtakes
/// the head of its queue, or more blocks at once. Returns whether the run goes on.
bool TimedRun::breakStandstill() {
  if (machine_.status() != Machine::Status::Running)
    return false;
  if (launch_ != machine_.launchNumber()) {
    beginLaunch();
    return true;
  }
  for (RankId rank : IdRange(nextBlocks_.nextId()))
    if (admitBlock(rank))
      return true;
  for (const Action &action : machine_.listActions()) {
    if (action.kind == Action::Kind::Complete || action.kind == Action::Kind::Land) {
      apply(action);
      return true;
    }
    if (action.kind == Action::Kind::Issue && followItinerary(*cores_[action.core]) > 0) {
      takeTurn(*cores_[action.core]);
      return true;
    }
  }
  return false;
}

void TimedRun::reportUnfinished(ActiveCore &core) {
  const auto report = [&](Pipe pipe, CodeIndex instruction, const PipeOp *op) {
    const Cycles since = std::min(core.lanes[indexOf(pipe)].lastEnd, now_);
    listener_->onStep(machine_, {.kind = TimedStep::Kind::Sync,
                                 .lane = {core.id, pipe},
                                 .instruction = instruction,
                                 .ready = since,
                                 .began = now_,
                                 .start = now_,
                                 .end = now_,
                                 .op = op,
                                 .isFinished = false});
  };
  for (Pipe pipe : IdRange(Pipe::All))
    if (const Lane &lane = core.lanes[indexOf(pipe)]; !lane.jobs.empty()) {
      const Job &job = *lane.jobs.front();
      report(pipe, job.op.instruction, job.isDrain ? nullptr : &job.op);
    }
  if (const Core &state = machine_.core(core.id);
      core.lanes[indexOf(Pipe::S)].jobs.empty() && (state.sequence.started || state.spin.parked))
    report(Pipe::S, state.frame.pc, nullptr);
}

TimedRun::End TimedRun::run(StepListener &listener, Observers observers) {
  listener_ = &listener;
  observers_.assign(observers.begin(), observers.end());
  observers_.push_back(this);
  machine_.start(observers_);
  if (machine_.status() == Machine::Status::Running)
    beginLaunch();
  const auto isWithinLimit = [&] { return timed_.options.allowsMore(machine_); };
  for (settle(); isWithinLimit() && !needsValues_; settle()) {
    if (isRaised(timed_.options.cancel) || isRaised(timed_.abandoned))
      throw Cancelled();
    if (!alarms_.empty())
      ringNextAlarm();
    else if (!breakStandstill())
      break;
  }

  const bool hasFinished = machine_.status() == Machine::Status::Finished;
  if (needsValues_ || (values_ == Values::Skipped && !hasFinished && isWithinLimit()))
    return End::NeedsValues;
  for (const std::unique_ptr<ActiveCore> &core : cores_)
    if (core)
      reportUnfinished(*core);
  endActiveCores();
  return hasFinished ? End::Finished : isWithinLimit() ? End::Stopped : End::Limited;
}

} // namespace ptovm
