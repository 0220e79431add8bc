// The scalar unit: one cycle for each instruction, and more where it goes to memory.
#include "interp/timing/model/timed_run.h"

#include <cmath>

namespace ptovm {
namespace {

/// Register instructions are silent, so their lines are sampled. In a short run each is a sample.
constexpr uint64_t exactSamples = 8192;
constexpr uint64_t longestSampleGap = 4093;

} // namespace

uint64_t TimedRun::followItinerary(ActiveCore &core) {
  if (!timed_.itinerary)
    return UINT64_MAX;
  const CoreItinerary &way = (*timed_.itinerary)[core.id];
  Progress &progress = progress_[core.id];
  const Core &state = machine_.core(core.id);
  if (state.sequence.started || state.held)
    return 1;
  for (; progress.jumps < way.jumps.size(); ++progress.jumps) {
    const CoreItinerary::Jump &jump = way.jumps[progress.jumps];
    if (jump.after > progress.instructions)
      return jump.after - progress.instructions;
    machine_.redirect(core.id, jump.pc, jump.status);
  }
  return way.length - std::min(way.length, progress.instructions);
}

bool TimedRun::mayIssue(ActiveCore &core) {
  if (core.isInTurn || core.holders > 0 || launch_ != machine_.launchNumber() ||
      machine_.status() != Machine::Status::Running || followItinerary(core) == 0 ||
      !machine_.canIssue(core.id))
    return false;
  if (!isAuto())
    return true;
  // The machine's queues are empty, since it completes all work as it is issued.
  const CoreKind kind = machine_.core(core.id).kind;
  for (Pipe pipe : IdRange(Pipe::All))
    if (const Lane &lane = core.lanes[indexOf(pipe)];
        lane.jobs.size() - lane.started > machine_.program().profile().queueDepth(kind, pipe))
      return false;
  return true;
}

void TimedRun::noteAccess(const event::ScalarAccess &access) {
  using Kind = event::ScalarAccess::Kind;
  const bool isCached = access.kind == Kind::CachedLoad || access.kind == Kind::CachedStore;
  const bool reads = access.kind == Kind::CachedLoad || access.kind == Kind::BypassLoad ||
                     access.kind == Kind::Atomic;
  needsValues_ |= reads && tensorsWithoutValues_.contains(Buffer(access.address).key());
  if (isAuto()) {
    const DataUse data(access.address, access.value.type, !reads || access.kind == Kind::Atomic);
    addDrain(*cores_[access.origin.core], access.origin.instruction, &data);
  }
  if (isCached && access.hit) {
    turn_.stall.occupancy += costs_.cacheHit;
  } else if (isCached || reads) {
    const auto trip = static_cast<double>(
        memory_.latencyOfRead(machine_.core(access.origin.core).rank, access.address));
    turn_.stall.occupancy += trip;
    turn_.stall.lose(Loss::CacheMisses, trip);
  }
}

void TimedRun::postWrites(ActiveCore &core) {
  const Core &state = machine_.core(core.id);
  for (const PostedWrite &write : state.posted) {
    if (write.id < core.nextPosted)
      continue;
    const TimedLane lane{core.id, Pipe::S};
    const Cycles latency = memory_.latencyOfPostedWrite(state.rank, write.address);
    setAlarm(Alarm::Kind::WriteLands, lane, now_ + latency,
             causeExtended(lane, write.instruction, latency), write.id);
  }
  core.nextPosted = IssueId{state.issued};
}

void TimedRun::takeTurn(ActiveCore &core) {
  const bool samples = core.untilSample == 0;
  const CodeIndex first = machine_.core(core.id).frame.pc;
  const auto budget = static_cast<uint32_t>(
      std::min<uint64_t>(samples ? 1 : core.untilSample, followItinerary(core)));
  const uint64_t before = machine_.instructionCount();
  turn_ = {};
  core.spent = machine_.issue(core.id, core.spent, budget, observers_) ? 0 : core.spent + budget;
  for (CoreId id : machine_.affectedCores())
    if (id != core.id)
      wake(id);

  const uint64_t counted = machine_.instructionCount() - before;
  const uint64_t registers = counted - (turn_.begins && !turn_.halts ? 1 : 0);
  progress_[core.id].instructions += counted + (turn_.halts ? 1 : 0);
  core.hasHalted |= turn_.halts;
  if (samples && registers > 0) {
    core.sample = first;
    // An uneven gap keeps the samples from falling in step with a loop.
    const uint64_t gap = std::min(registerInstructions_ / exactSamples, longestSampleGap);
    core.untilSample = static_cast<uint32_t>(alarmsSet_ * 7 % (2 * gap + 1));
  } else {
    core.untilSample -= static_cast<uint32_t>(registers);
  }
  registerInstructions_ += registers;

  const TimedLane lane{core.id, Pipe::S};
  Cycles &lastEnd = core.lanes[indexOf(Pipe::S)].lastEnd;
  CriticalPath path = cause_;
  Cycles time = now_;
  const auto report = [&](TimedStep step, Cycles cycles) {
    path.extend(keys_(lane, step.instruction, {time, time + cycles}), cycles);
    step.lane = lane;
    step.start = time;
    step.end = time += cycles;
    step.ready = std::exchange(lastEnd, time);
    listener_->onStep(machine_, step);
  };
  if (registers > 0)
    report(
        {.kind = TimedStep::Kind::Registers, .instruction = core.sample, .instructions = registers},
        static_cast<Cycles>(registers));
  if (turn_.instruction && !turn_.halts)
    report({.kind = turn_.kind,
            .instruction = *turn_.instruction,
            .instructions = turn_.begins ? 1U : 0U,
            .cost = &turn_.stall},
           1 + std::llround(turn_.stall.occupancy));
  postWrites(core);
  core.isInTurn = true;
  setAlarm(Alarm::Kind::TurnOver, lane, time, std::move(path));
}

} // namespace ptovm
