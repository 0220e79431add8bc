// The part of `RunChecker` that follows polls and waits on memory.
#include "interp/check/run_checker.h"

namespace ptovm {
namespace {

/// Of one core. They serve only to explain a deadlock.
constexpr size_t maxRememberedSignalReads = 16;

const Poll *pollAt(const Machine &machine, CoreId core) {
  const Frame &frame = machine.core(core).frame;
  return machine.program().polls().find(frame.pc, frame.returns);
}

bool isStaleInCache(const Machine &machine, CoreId core, GmAddress address, ElementType type) {
  const CacheLine *line = machine.core(core).cache.find(address.line());
  return line && loadElement(line->bytes.data() + address.offsetInLine(), 0, type) !=
                     machine.memory().load(address, type);
}

} // namespace

bool RunChecker::beginsSignalRead(const Machine &machine, CoreId core) {
  const CodeIndex index = machine.core(core).frame.pc;
  if (!machine.program().mayReadSignal(index))
    return false;
  const bool isPoll = pollAt(machine, core) != nullptr;
  if (!isPoll && !alwaysReadsSignal(machine.module().code[index]))
    return false;
  looseEnds_.noteRole(core, index);
  looseEnds_.noteSignalRead(core, isPoll);
  return true;
}

void RunChecker::noteWait(const Machine &machine, CoreId core, Buffer buffer, ByteRange bytes) {
  if (!blame_)
    return;
  CoreOrder &order = cores_[core].edit().order;
  const CodeIndex index = machine.core(core).frame.pc;
  const Poll *poll = pollAt(machine, core);
  if (blame_->noteWait(core, {index, poll ? poll->test : index, buffer, bytes, order.now() + 1}))
    order.beginEpoch();
}

void RunChecker::readSignal(const Reporter &reporter, const event::ScalarAccess &event,
                            Touch touch) {
  using Kind = event::ScalarAccess::Kind;
  const Instruction &instruction = reporter.machine.module().code[touch.instruction];
  const Poll *poll = pollAt(reporter.machine, touch.core());
  touch.role = poll && !poll->mayBeRefreshed ? Touch::Role::StuckPoll : Touch::Role::SignalRead;
  SignalRead read{touch, event.address, false};
  if (event.kind == Kind::CachedLoad)
    read.hitAgain =
        std::exchange(shadow_.findCopy(touch.core(), event.address.line())->reread, true);
  CoreState &state = cores_[touch.core()].edit();
  llvm::erase_if(state.signalReads,
                 [&](const SignalRead &old) { return touch.inner || old.address == read.address; });
  if (state.signalReads.size() == maxRememberedSignalReads)
    state.signalReads.erase(state.signalReads.begin());
  state.signalReads.push_back(read);
  noteWait(reporter.machine, touch.core(), Buffer(read.address), bytesAt(read.address, touch.type));
  if (reporter.machine.program().mayReadSignal(touch.instruction) &&
      definedness_.beganUnwritten(reporter.machine, Buffer(read.address)))
    looseEnds_.noteUnwrittenSignal();
  // An inner load is fresh, and its instruction gains only when it passes.
  if (touch.inner)
    return;

  const bool isAtomic = event.kind == Kind::Atomic;
  if (!isAtomic)
    judgeSignalRead(reporter, read, poll != nullptr);
  // Arithmetic on an unfenced store gives what the schedule pleases; a lock retries.
  const bool relies = isAtomic && !poll && instruction.word<Attribute::AtomicOp>() != AtomicOp::Cas;
  Knowledge gain = origins_.read(event, relies ? &state.order.scalar() : nullptr);
  gain.join(
      shadow_.releasesIn(Buffer(read.address), Region::of(bytesAt(read.address, touch.type))));
  acquire(read, gain);
}

void RunChecker::judgeSignalRead(const Reporter &reporter, const SignalRead &read, bool isPoll) {
  CoreState &state = cores_[read.touch.core()].edit();
  std::vector<Hazard> stale;
  Judge::Context context = contextOf(reporter);
  if (isPoll && read.touch.role == Touch::Role::SignalRead)
    context.staleReads = &stale;
  shadow_.accessByScalar(context, read.address, read.touch, state.order.scalar());
  std::erase_if(state.staleLooks, [&](const Hazard &look) {
    const bool isSameWord = look.buffer == Buffer(read.address) &&
                            look.laterBytes.overlaps(bytesAt(read.address, read.touch.type));
    // An unrolled loop may look several times for each `dcci`.
    const bool isRepeated = look.later.instruction == read.touch.instruction;
    if (isSameWord && isRepeated && !stale.empty())
      reporter.report(look);
    return isSameWord && (isRepeated || stale.empty());
  });
  llvm::append_range(state.staleLooks, stale);
}

void RunChecker::acquire(const SignalRead &read, const Knowledge &gain) {
  CoreOrder &order = cores_[read.touch.core()].edit().order;
  order.learn(gain);
  shadow_.relyOnStores(read.touch, read.address, order.scalar());
  LineCopy *copy = shadow_.findCopy(read.touch.core(), read.address.line());
  if (copy && read.touch.route == Touch::Route::Cached)
    copy->noteSignal(read.address.offsetInLine(), gain.all());
}

void RunChecker::leaveWait(const Reporter &reporter, CoreId core) {
  if (cores_[core]->staleLooks.empty() && cores_[core]->signalReads.size() <= 1)
    return;
  CoreState &state = cores_[core].edit();
  for (const Hazard &look : std::exchange(state.staleLooks, {}))
    reporter.report(look);
  state.signalReads.erase(state.signalReads.begin(), state.signalReads.end() - 1);
}

void RunChecker::on(const Reporter &reporter, const event::Halted &event) {
  leaveWait(reporter, event.origin.core);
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
  SignalRead read = state.signalReads.back();
  for (const event::SignalPassed &signal : std::exchange(state.passed, {})) {
    state.order.beginEpoch();
    const SignalCell::Passage passage =
        signals_.pass(reporter.machine, signal, state.order.scalar(), [&](const Region &word) {
          return shadow_.releasesIn(Buffer(signal.address), word);
        });
    isWeak |= passage.isWeak;
    if (!passage.followsWrite &&
        definedness_.beganUnwritten(reporter.machine, Buffer(signal.address)))
      looseEnds_.noteUnwrittenSignal();
    read.address = signal.address;
    acquire(read, passage.gain);
  }
  trail_.noteWait(core, isWeak ? std::optional(event.origin.instruction) : std::nullopt);
  looseEnds_.noteRole(core, event.origin.instruction);
}

void RunChecker::reportStuckPoll(const Reporter &reporter, SignalRead &read) {
  if (std::exchange(read.touch.role, Touch::Role::StuckPoll) != Touch::Role::StuckPoll)
    shadow_.accessByScalar(contextOf(reporter), read.address, read.touch,
                           cores_[read.touch.core()]->order.scalar());
}

// If the loop has gone round with no fill of the line, whatever it invalidates is another.
void RunChecker::on(const Reporter &reporter, const event::Parked &event) {
  const CoreId core = event.origin.core;
  if (cores_[core]->signalReads.empty())
    return;
  SignalRead &read = cores_[core].edit().signalReads.back();
  if (!read.touch.inner)
    looseEnds_.noteSignalRead(core, true);
  if (read.hitAgain && std::ranges::count(reporter.machine.core(core).spin.watches,
                                          read.address.line(), &Watch::address) == 0)
    reportStuckPoll(reporter, read);
}

void RunChecker::explainEndlessPoll(const Reporter &reporter, CoreId core) {
  const Core &poller = reporter.machine.core(core);
  if (!poller.spin.parked && (poller.status != Core::Status::Running || poller.held))
    return;
  for (SignalRead &read : cores_[core].edit().signalReads) {
    shadow_.reportAwaitedStores(reporter, read.touch, read.address);
    if (read.hitAgain && isStaleInCache(reporter.machine, core, read.address, read.touch.type))
      reportStuckPoll(reporter, read);
  }
}

} // namespace ptovm
