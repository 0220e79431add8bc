// A pipe starts its jobs in order, and ends them in order. The next may start while the results of
// earlier work are still on their way; a set or a barrier waits for those.
#include "interp/engine/readiness.h"
#include "interp/timing/model/timed_run.h"
#include "isa/module/operands.h"

#include <cmath>

namespace ptovm {
namespace {

bool givesValueToScalarUnit(const Instruction &instruction) {
  if (instruction.has(Trait::ReadsCell | Trait::Indexed) || instruction.opcode == Opcode::Ld)
    return true;
  return instruction.opcode != Opcode::TPutAsync && instruction.opcode != Opcode::TGetAsync &&
         !resultsOf(instruction).empty();
}

bool computes(const PipeOp &op) { return op.work && !op.isPass(); }

bool isSet(const PipeOp &op) {
  return op.kind == PipeOp::Kind::SetFlag || op.kind == PipeOp::Kind::SetCross ||
         op.kind == PipeOp::Kind::RlsBuf;
}

} // namespace

TimedRun::Job &TimedRun::addJob(ActiveCore &core, Pipe pipe, const PipeOp &op) {
  std::unique_ptr<Job> job;
  if (spareJobs_.empty()) {
    job = std::make_unique<Job>();
  } else {
    job = std::move(spareJobs_.back());
    spareJobs_.pop_back();
  }
  job->op = op;
  job->holdsScalar = pipe == Pipe::S || (op.holdsScalar && !isAuto());
  ++core.jobs;
  core.fed |= only(pipe);
  core.holders += job->holdsScalar ? 1U : 0U;
  return *core.lanes[indexOf(pipe)].jobs.emplace_back(std::move(job));
}

/// The scalar unit waits for all the work so far, or for that which touches `data`.
void TimedRun::addDrain(ActiveCore &core, CodeIndex instruction, const DataUse *data) {
  std::array<uint64_t, pipeCount> after{};
  for (Pipe pipe : IdRange(undrainedPipe)) {
    const Lane &lane = core.lanes[indexOf(pipe)];
    for (size_t count = lane.jobs.size(); count > 0 && after[indexOf(pipe)] == 0; --count)
      if (!data || lane.jobs[count - 1]->data.conflictsWith(*data))
        after[indexOf(pipe)] = lane.ended + count;
  }
  if (data && std::ranges::max(after) == 0)
    return;
  Job &job = addJob(core, Pipe::S, {.kind = PipeOp::Kind::Barrier, .instruction = instruction});
  job.isDrain = job.isComplete = true;
  job.after = after;
  job.transit.cost.tail = data ? 0 : costs_.drainLatency;
}

void TimedRun::noteEnqueued(const event::Enqueued &queued) {
  const PipeOp &op = queued.op;
  needsValues_ |=
      values_ == Values::Skipped && op.work && givesValueToScalarUnit(*op.work->instruction);
  // Under `--sync auto` the data alone orders a core's pipes, and its waits hold the scalar unit.
  const bool isMere = isAuto() && op.holdsScalar && !op.work;
  if (!isMere || op.kind == PipeOp::Kind::WaitCross ||
      (op.kind == PipeOp::Kind::WaitFlag &&
       (op.flag.from == Pipe::Dma || !isSignalled(machine_.core(queued.core), op))))
    addJob(*cores_[queued.core], isMere ? Pipe::S : op.pipe, op);
}

void TimedRun::noteCompleted(const event::Completed &completion) {
  const PipeOp &op = completion.op;
  ActiveCore &core = *cores_[completion.core];
  Job *job = nullptr;
  for (const Pipe pipe : {op.pipe, Pipe::S}) {
    const Lane &lane = core.lanes[indexOf(pipe)];
    for (size_t index = lane.started; index < lane.jobs.size() && !job; ++index)
      if (lane.jobs[index]->op.id == op.id && !lane.jobs[index]->isDrain)
        job = lane.jobs[index].get();
  }
  if (!job)
    return;
  job->isComplete = true;
  if (!computes(op))
    return;

  const Footprint &footprint = completion.footprint;
  bool reachesGm = false;
  for (const Access &access : footprint.accesses) {
    reachesGm |= access.buffer.isGm();
    if (access.buffer.isGm() && isWrite(access.kind) && values_ == Values::Skipped)
      tensorsWithoutValues_.insert(access.buffer.key());
  }
  const Instruction &instruction = *op.work->instruction;
  const MemorySystem::Requester requester{core.block.first, now_,
                                          !core.lanes[indexOf(Pipe::MTE1)].jobs.empty()};
  if (reachesGm && !instruction.has(Trait::Prints)) {
    job->transit = memory_.begin(requester, op.pipe, footprint.accesses,
                                 instruction.word<Attribute::L2>() == L2Hint::Bypass);
  } else if (instruction.opcode == Opcode::TPrefetch && op.work->operands.size() > 1) {
    auto accesses = memory_.readsOfHint(std::get<TensorValue>(op.work->operands[1]));
    llvm::append_range(accesses, footprint.accesses);
    job->transit = memory_.begin(requester, op.pipe, accesses, false);
  } else {
    job->transit.cost = costInsideCore(costs_, machine_.program().profile(), op, footprint);
  }
  if (isAuto())
    orderByData(core, *job, footprint);
}

void TimedRun::orderByData(ActiveCore &core, Job &job, const Footprint &footprint) {
  job.data = DataUse(core.id, job.op, footprint);
  job.after.emplace();
  for (Pipe pipe : IdRange(undrainedPipe)) {
    // The vector pipe and the cube need no time to keep their own order.
    if (pipe == job.op.pipe && !isTransferPipe(pipe))
      continue;
    const Lane &lane = core.lanes[indexOf(pipe)];
    for (size_t count = lane.jobs.size(); count > 0; --count) {
      const Job &earlier = *lane.jobs[count - 1];
      if (&earlier == &job || !earlier.data.conflictsWith(job.data))
        continue;
      (*job.after)[indexOf(pipe)] = lane.ended + count;
      if (job.op.work->unit != UnitFlag::Off && earlier.op.work->unit != UnitFlag::Off)
        job.afterStarts |= only(pipe);
      break;
    }
  }
}

void TimedRun::completeSet(CoreId core, IssueId id) {
  const PipeOp *set = machine_.core(core).findQueued(id);
  if (set && machine_.status() == Machine::Status::Running)
    apply(Action::complete(core, id),
          set->kind == PipeOp::Kind::SetFlag ? only(set->flag.to) : everyPipe);
}

void TimedRun::passAsides(ActiveCore &core) {
  std::erase_if(core.asides, [&](const PipeOp &release) {
    const bool passes = isSignalled(machine_.core(core.id), release);
    if (passes)
      completeSet(core.id, release.id);
    return passes;
  });
}

bool TimedRun::mayStart(const ActiveCore &core, const Lane &lane, const Job &job) const {
  if (job.after)
    for (size_t pipe = 0; pipe < pipeCount; ++pipe)
      if (const Lane &other = core.lanes[pipe];
          other.ended + ((job.afterStarts >> pipe & 1) != 0 ? other.started : 0) <
          (*job.after)[pipe])
        return false;
  if (isSet(job.op))
    return true;
  // a5 orders its vector pipe by itself, so a barrier there has nothing to wait for.
  if (job.op.followsWork() && lane.started > 0 && (job.op.pipe != Pipe::V || !costs_.isA5))
    return false;
  return job.isComplete || (machine_.status() == Machine::Status::Running &&
                            isSignalled(machine_.core(core.id), job.op));
}

void TimedRun::advance(ActiveCore &core, Pipe pipe) {
  Lane &lane = core.lanes[indexOf(pipe)];
  while (!lane.isOccupied && lane.started < lane.issued) {
    Job &job = *lane.jobs[lane.started];
    job.reached = job.reached.value_or(now_);
    if (!mayStart(core, lane, job))
      break;
    if (!job.isComplete && !isSet(job.op)) {
      machine_.apply(Action::complete(core.id, job.op.id), observers_);
      if (!job.isComplete) // It has faulted.
        break;
      if (machine_.affectedCores().size() > 1)
        job.wakes = machine_.affectedCores();
    }
    if (job.op.kind == PipeOp::Kind::ClearUnitFlags ||
        (job.op.work && job.op.work->unit != UnitFlag::Off))
      wake(core.id);
    job.start = now_;
    ++lane.started;
    if (!computes(job.op)) {
      beginTail(job);
      continue;
    }
    for (size_t index = lane.started - 1; index > 0 && !lane.jobs[index - 1]->succeeded; --index)
      lane.jobs[index - 1]->succeeded = now_;
    takePiece(core, pipe);
  }

  if (lane.isEnding || lane.started == 0 || !lane.jobs.front()->end)
    return;
  Job &oldest = *lane.jobs.front();
  lane.isEnding = true;
  const TimedLane where{core.id, pipe};
  // A flag or a barrier takes one cycle, and no two jobs end in the same one.
  if (*oldest.end < now_ || (*oldest.end == now_ && now_ == std::max(oldest.start, lane.lastEnd)))
    setAlarm(Alarm::Kind::JobOver, where, {oldest.op.instruction, 1});
  else
    setAlarmAt(*oldest.end, Alarm::Kind::JobOver, where,
               {oldest.op.instruction, static_cast<Cycles>(oldest.transit.cost.tail),
                !oldest.transit.demands.empty()})
        .path = std::move(oldest.pathToTail);
}

void TimedRun::takePiece(ActiveCore &core, Pipe pipe) {
  Lane &lane = core.lanes[indexOf(pipe)];
  Job &job = *lane.jobs[lane.started - 1];
  const TimedLane where{core.id, pipe};
  Transit &transit = job.transit;
  lane.isOccupied = transit.taken < transit.pieces;
  if (lane.isOccupied) {
    setAlarm(Alarm::Kind::PieceOver, where, {job.op.instruction, transit.advance(now_) - now_});
    return;
  }
  beginTail(job);
}

void TimedRun::beginTail(Job &job) const {
  double &tail = job.transit.cost.tail;
  tail = std::round(tail);
  job.end = now_ + static_cast<Cycles>(tail);
  if (tail > 0 || job.op.work)
    job.pathToTail = cause_;
}

void TimedRun::endJob(ActiveCore &core, Pipe pipe) {
  Lane &lane = core.lanes[indexOf(pipe)];
  std::unique_ptr<Job> job = std::move(lane.jobs.front());
  lane.jobs.erase(lane.jobs.begin());
  --lane.started;
  --lane.issued;
  ++lane.ended;
  lane.isEnding = false;
  --core.jobs;
  core.holders -= job->holdsScalar ? 1U : 0U;

  const PipeOp &op = job->op;
  const TimedLane where{core.id, pipe};
  const bool isWork = computes(op);
  const Cycles start = isWork ? std::max(job->start, lane.lastEnd) : now_ - 1;
  WorkCost &cost = job->transit.cost;
  const Cycles busy = isWork ? job->succeeded.value_or(now_) - job->start : pipe == Pipe::S ? 1 : 0;
  if (!job->transit.demands.empty())
    cost.lose(Loss::Latency, static_cast<double>(job->start + busy - *job->end) + cost.tail);
  listener_->onStep(machine_, {.kind = isWork ? TimedStep::Kind::Work : TimedStep::Kind::Sync,
                               .lane = where,
                               .instruction = op.instruction,
                               .ready = std::clamp(*job->reached, lane.lastEnd, start),
                               .began = job->start,
                               .start = start,
                               .end = now_,
                               .busy = busy,
                               .op = job->isDrain ? nullptr : &op,
                               .cost = isWork ? &cost : nullptr});
  lane.lastEnd = now_;

  wake(core.id, isAuto() ? everyPipe : only(Pipe::S));
  for (CoreId id : job->wakes)
    wake(id);
  if (!job->isComplete && op.waitsAside()) {
    core.asides.push_back(op);
  } else if (!job->isComplete) {
    // Only a5's flags inside a block have wires of their own.
    const bool isRouted = op.kind == PipeOp::Kind::SetCross && op.cross.mode != CrossMode::OneCore;
    const auto latency =
        static_cast<Cycles>(isRouted ? costs_.crossFlagLatency : costs_.flagLatency);
    setAlarm(Alarm::Kind::SetArrives, where, {op.instruction, latency}).id = op.id;
  }
  *job = Job();
  spareJobs_.push_back(std::move(job));
}

} // namespace ptovm
