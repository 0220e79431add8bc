// The clock: alarms ring in the order of their times, and each wakes the cores that it concerns.
#include "interp/timing/model/timed_run.h"

#include "interp/engine/readiness.h"
#include "isa/support/overloaded.h"

namespace ptovm {
namespace {

constexpr auto ringsLater = [](const auto &a, const auto &b) {
  return a.time != b.time ? a.time > b.time : a.order > b.order;
};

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

void TimedRun::apply(const Action &action) {
  machine_.apply(action, observers_);
  for (CoreId id : machine_.affectedCores())
    wake(id);
}

void TimedRun::setAlarm(Alarm::Kind kind, TimedLane lane, Cycles time, CriticalPath path,
                        IssueId id) {
  ++cores_[lane.core]->alarms;
  alarms_.push_back({time, alarmsSet_++, kind, lane, id, std::move(path)});
  std::ranges::push_heap(alarms_, ringsLater);
}

CriticalPath TimedRun::causeExtended(TimedLane lane, CodeIndex instruction, Cycles cycles) const {
  CriticalPath path = cause_;
  path.extend(keys_(lane, instruction, {now_, now_ + cycles}), cycles);
  return path;
}

void TimedRun::ring(const Alarm &alarm) {
  ActiveCore &core = *cores_[alarm.lane.core];
  --core.alarms;
  wake(core.id);
  switch (alarm.kind) {
  case Alarm::Kind::TurnOver:
    core.isInTurn = false;
    for (Lane &lane : core.lanes)
      lane.issued = lane.jobs.size();
    return;
  case Alarm::Kind::PieceOver:
    return takePiece(core, alarm.lane.pipe);
  case Alarm::Kind::JobOver:
    return endJob(core, alarm.lane.pipe);
  case Alarm::Kind::SetArrives:
    return completeIfQueued(core.id, alarm.id);
  case Alarm::Kind::WriteLands:
    if (machine_.status() == Machine::Status::Running &&
        machine_.core(core.id).findPosted(alarm.id))
      apply(Action::land(core.id, alarm.id));
    return;
  }
}

void TimedRun::wake(CoreId id) {
  if (cores_[id] && (awake_.empty() || awake_.back() != id))
    awake_.push_back(id);
}

/// Starts all that can start now on the cores that are awake.
void TimedRun::settle() {
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows on the way.
  for (size_t next = 0; next < awake_.size(); ++next) {
    const CoreId id = std::exchange(awake_[next], machine_.coreCount());
    if (!cores_[id])
      continue;
    ActiveCore &core = *cores_[id];
    while (!core.asides.empty() && machine_.status() == Machine::Status::Running &&
           isSignalled(machine_.core(id), core.asides.front())) {
      completeIfQueued(id, core.asides.front().id);
      core.asides.erase(core.asides.begin());
    }
    for (size_t pipe = 0; pipe < pipeCount && core.jobs > 0; ++pipe)
      if (!core.lanes[pipe].jobs.empty())
        advance(core, static_cast<Pipe>(pipe));
    if (mayIssue(core))
      takeTurn(core);
    else if (core.hasHalted && core.jobs + core.alarms == 0 && core.asides.empty() &&
             !timed_.itinerary)
      release(id);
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
  const auto isWithinLimit = [&] { return machine_.stepCount() <= timed_.options.maxSteps; };
  for (settle(); isWithinLimit() && !needsValues_; settle()) {
    if (isRaised(timed_.options.cancel) || isRaised(timed_.abandoned))
      throw Cancelled();
    if (alarms_.empty()) {
      if (!breakStandstill())
        break;
      continue;
    }
    std::ranges::pop_heap(alarms_, ringsLater);
    Alarm alarm = std::move(alarms_.back());
    alarms_.pop_back();
    now_ = alarm.time;
    cause_ = std::move(alarm.path);
    ring(alarm);
  }

  const bool hasFinished = machine_.status() == Machine::Status::Finished;
  if (needsValues_ || (values_ == Values::Skipped && !hasFinished && isWithinLimit()))
    return End::NeedsValues;
  for (const std::unique_ptr<ActiveCore> &core : cores_)
    if (core)
      reportUnfinished(*core);
  endActiveCores();
  return hasFinished ? End::Finished : End::Stopped;
}

} // namespace ptovm
