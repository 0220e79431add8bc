// Signals in GM, and the barrier over the cores of a rank.
#include "interp/engine/issue/issue.h"
#include "interp/state/parent_bounds.h"

namespace ptovm {
namespace {

TensorValue signalOperand(const Issue &issue, size_t position) {
  TensorValue signal = issue.operands.tensor(issue.operand<TensorRef>(position), ElementType::I32);
  requireInsideParents(issue.module, signal);
  return signal;
}

int32_t signalValue(const Issue &issue, size_t position) {
  return static_cast<int32_t>(issue.integer(position));
}

enum class Scan : uint8_t { Going, Passed, Failed };

/// One round of the scan of `twait` and `ttest`. The cursor counts the elements that were loaded.
Scan scanSignal(Issue &issue, size_t position, bool waits) {
  const TensorValue signal = signalOperand(issue, position);
  if (signal.address.rank() != issue.core.rank &&
      issue.transition.globalMemory().holds(Buffer(signal.address)))
    throw Fault(Code::BadOperand, "a core can wait only for a signal on its own rank");
  const Comparison comparison = *issue.instruction.word<Attribute::Compare>();
  const int32_t value = signalValue(issue, position + 1);
  int64_t next = issue.cursor();
  if (next > 0) {
    const GmAddress loaded = signal.addressOf(next - 1);
    if (holds<int64_t>(comparison, issue.core.sequence.polled, value)) {
      issue.transition.passSignal({issue.transition.origin(), loaded, comparison, value, next == 1,
                                   next == signal.elementCount()});
    } else if (waits) {
      issue.transition.parkOn(loaded, sizeof value);
      next = 0;
    } else {
      return Scan::Failed;
    }
  }
  if (next == signal.elementCount())
    return Scan::Passed;
  issue.beginInnerSteps();
  issue.plan({.kind = Step::Kind::Poll, .address = signal.addressOf(next)});
  issue.continueAt(next + 1);
  return Scan::Going;
}

/// The hardware's own flags, with the ids that the vendor's library takes.
void planHardSyncAll(const Issue &issue, Participants participants) {
  const bool isCube = issue.core.kind == CoreKind::Cube;
  const Pipe pipe = isCube ? Pipe::FIX : Pipe::MTE3;
  const CrossFlag ownKind{CrossMode::AllOfKind, static_cast<uint8_t>(isCube ? 11 : 14)};
  const CrossFlag vectorsArrived{CrossMode::Block, 12};
  const CrossFlag released{CrossMode::Block, 13};
  const bool isMixed = participants == Participants::Mix && issue.core.kind != CoreKind::Unified;
  issue.drainPipes();
  if (isMixed && !isCube) {
    issue.setCross(pipe, vectorsArrived);
    return issue.waitCross(Pipe::S, released);
  }
  if (isMixed)
    issue.waitCross(Pipe::S, vectorsArrived);
  issue.setCross(pipe, ownKind);
  issue.waitCross(Pipe::S, ownKind);
  if (isMixed)
    issue.setCross(pipe, released);
}

int64_t countParticipants(const Issue &issue, Participants participants) {
  if (const std::optional<int64_t> count = issue.option(Attribute::Count)) {
    if (*count < 1 || *count > INT32_MAX)
      throw Fault(Code::BadOperand, formatText("syncall cannot wait for {} cores", *count));
    return *count;
  }
  const Kernel &kernel = issue.transition.machine.kernel();
  const bool isMixed = kernel.runsOn(CoreKind::Cube) && kernel.runsOn(CoreKind::Vector);
  const int64_t perBlock =
      participants == Participants::Mix ? 1 + kernel.subs : issue.core.placement.subs;
  return issue.module.blocks * (isMixed ? perBlock : 1);
}

/// Each core adds one to a counter, and polls for the next multiple of their number.
void planSoftSyncAll(const Issue &issue, Participants participants) {
  const GmAddress counter = issue.accessedAddress(0);
  int64_t &target = issue.core.sequence.target;
  if (issue.cursor() == 0) {
    GlobalMemory &memory = issue.transition.globalMemory();
    requireInside(issue.module, memory, Buffer(counter), {counter.offset(), counter.offset() + 4});
    // The round cannot end before this core has added, so any moment gives the same target.
    const int64_t count = countParticipants(issue, participants);
    target = (memory.load(counter, ElementType::I32).integer() / count + 1) * count;
    issue.drainPipes();
    issue.fence(FenceDomain::Ddr);
    issue.plan(
        {.kind = Step::Kind::PostAddend, .address = counter, .value = {1, ElementType::I32}});
    issue.fence(FenceDomain::Ddr);
  } else if (issue.core.sequence.polled >= target) {
    issue.transition.passSignal({issue.transition.origin(), counter, Comparison::Ge,
                                 static_cast<int32_t>(target), true, true});
    return issue.drainPipes();
  } else {
    issue.transition.parkOn(counter, 4);
  }
  issue.plan({.kind = Step::Kind::BypassPoll, .address = counter});
  issue.continueAt(1);
}

} // namespace

void issueTNotify(Issue &issue) {
  const GmAddress address = issue.accessedAddress(0);
  const bool adds = issue.instruction.word<Attribute::Notify>() == NotifyOp::Add;
  issue.beginInnerSteps();
  issue.plan({.kind = Step::Kind::CleanLine, .address = address});
  issue.plan({.kind = adds ? Step::Kind::PostAddend : Step::Kind::CachedStore,
              .address = address,
              .value = coerce(issue.scalar(1), ElementType::I32)});
  issue.plan({.kind = Step::Kind::CleanLine, .address = address});
  issue.fence(FenceDomain::Ddr);
  issue.drainPipes();
}

void issueTWait(Issue &issue) { scanSignal(issue, 0, true); }

void issueTTest(Issue &issue) {
  if (const Scan scan = scanSignal(issue, 1, false); scan != Scan::Going)
    issue.setResult(0, Scalar::ofInteger(scan == Scan::Passed ? 1 : 0));
}

void issueSyncAll(Issue &issue) {
  const Machine &machine = issue.transition.machine;
  const Participants participants = issue.instruction.word<Attribute::Cores>().value_or(
      machine.program().defaultParticipants(machine.kernelId()));
  const CoreKind excluded =
      participants == Participants::Vector ? CoreKind::Cube : CoreKind::Vector;
  if (participants != Participants::Mix && issue.core.kind == excluded)
    return;
  // A soft barrier that is given a count may be one of a few blocks.
  if (issue.cursor() == 0 && !issue.option(Attribute::Count))
    requireResidentBlocks(issue);
  issue.beginInnerSteps();
  if (issue.has(0))
    planSoftSyncAll(issue, participants);
  else
    planHardSyncAll(issue, participants);
}

} // namespace ptovm
