// The scalar unit: one cycle for each instruction, and more where it goes to memory.
#include "interp/engine/operands.h"
#include "interp/timing/model/timed_run.h"
#include "isa/module/operands.h"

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

void TimedRun::notePrefetch(Origin origin) {
  const Module &module = machine_.module();
  const Instruction &instruction = module.code[origin.instruction];
  if (instruction.opcode != Opcode::TPrefetchAsync)
    return;
  const OperandReader operands(machine_.program(), machine_.memory(), machine_.core(origin.core));
  const TensorRef &tensor = *tensorOperandOf(instruction);
  memory_.prefetch({cores_[origin.core]->block.first, now_},
                   operands.tensor(tensor, module.typeOf(tensor, instruction)));
}

void TimedRun::postWrites(ActiveCore &core) {
  const Core &state = machine_.core(core.id);
  for (const PostedWrite &write : state.posted) {
    if (write.id < core.nextPosted)
      continue;
    const Cycles latency = memory_.latencyOfPostedWrite(state.rank, write.address);
    setAlarm(Alarm::Kind::WriteLands, {core.id, Pipe::S}, {write.instruction, latency}).id =
        write.id;
  }
  core.nextPosted = IssueId{state.issued};
}

void TimedRun::takeTurn(ActiveCore &core) {
  const bool samples = core.untilSample == 0;
  const CodeIndex first = machine_.core(core.id).frame.pc;
  const auto budget = static_cast<uint32_t>(
      std::min<uint64_t>(samples ? 1 : core.untilSample, followItinerary(core)));
  const uint64_t before = machine_.instructionCount();
  turn_.instruction.reset();
  turn_.begins = turn_.halts = false;
  turn_.stall.occupancy = 0;
  turn_.stall.losses.clear();
  core.spent = machine_.issue(core.id, core.spent, budget, observers_) ? 0 : core.spent + budget;
  for (CoreId id : machine_.affectedCores())
    if (id != core.id)
      wake(id);

  const uint64_t counted = machine_.instructionCount() - before;
  // The machine does not count a `halt`.
  const bool countsOwn =
      turn_.begins && machine_.module().code[*turn_.instruction].opcode != Opcode::Halt;
  const uint64_t registers = counted - (countsOwn ? 1 : 0);
  progress_[core.id].instructions += counted + (turn_.halts ? 1 : 0);
  core.hasHalted |= turn_.halts;
  if (samples && registers > 0) {
    core.sample = first;
    // An uneven gap keeps the samples from falling in step with a loop.
    const uint64_t gap = std::min(registerInstructions_ / exactSamples, longestSampleGap);
    core.untilSample = static_cast<uint32_t>(sampleGaps_.below(2 * gap + 1));
  } else {
    core.untilSample -= static_cast<uint32_t>(registers);
  }
  registerInstructions_ += registers;

  const TimedLane lane{core.id, Pipe::S};
  const Leg silent{core.sample, static_cast<Cycles>(registers)};
  const Leg own = turn_.instruction && !turn_.halts
                      ? Leg{*turn_.instruction, 1 + static_cast<Cycles>(turn_.stall.occupancy)}
                      : Leg{};
  Cycles time = now_;
  const auto report = [&](TimedStep::Kind kind, Leg leg, uint64_t count, const WorkCost *cost) {
    if (leg.cycles == 0)
      return;
    const Cycles start = std::exchange(time, time + leg.cycles);
    const Cycles ready = std::exchange(core.lanes[indexOf(Pipe::S)].lastEnd, time);
    listener_->onStep(machine_, {.kind = kind,
                                 .lane = lane,
                                 .instruction = leg.instruction,
                                 .ready = ready,
                                 .began = start,
                                 .start = start,
                                 .end = time,
                                 .busy = leg.cycles,
                                 .instructions = count,
                                 .cost = cost});
  };
  report(TimedStep::Kind::Registers, silent, registers, nullptr);
  report(turn_.kind, own, countsOwn ? 1U : 0U, &turn_.stall);
  postWrites(core);
  core.isInTurn = true;
  Alarm &alarm = setAlarmAt(time, Alarm::Kind::TurnOver, lane, own);
  alarm.legs.front() = silent;
  alarm.path = cause_;
}

} // namespace ptovm
