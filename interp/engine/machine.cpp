#include "interp/engine/machine.h"

#include "interp/engine/deadlock.h"
#include "interp/engine/readiness.h"
#include "interp/engine/sections.h"
#include "interp/engine/transition.h"
#include "isa/support/text.h"

namespace ptovm {
namespace {

bool isBusy(const Core &core) { return core.status == Core::Status::Running || !core.isDrained(); }

template <typename T>
void appendMissing(std::vector<T> &values, const std::vector<T> &initial) {
  values.insert(values.end(), initial.begin() + static_cast<ptrdiff_t>(values.size()),
                initial.end());
}

} // namespace

Machine::Machine(std::shared_ptr<const Program> program, Options options)
    : program_(std::move(program)), options_(options) {
  memory_.declare(module());
  const IdRange kinds(static_cast<CoreKind>(coresOfKind_.size()));
  for (KernelId launch : module().launches)
    for (CoreKind kind : kinds) {
      uint32_t &count = coresOfKind_[indexOf(kind)];
      count = std::max(count, module().blocks * coresPerBlock(module().kernels[launch], kind));
    }
  for (RankId rank : IdRange(RankId{module().ranks}))
    for (CoreKind kind : kinds)
      for (uint32_t number = 0; number < coresOfKind_[indexOf(kind)]; ++number)
        cores_.emplace_back(Core{{}, cores_.nextId(), rank, kind, number});
}

const Core *Machine::findCore(RankId rank, CoreKind kind, uint32_t number) const {
  if (indexOf(rank) >= module().ranks || number >= coresOfKind_[indexOf(kind)])
    return nullptr;
  size_t index = indexOf(rank) * (cores_.size() / module().ranks) + number;
  for (CoreKind earlier : IdRange(kind))
    index += coresOfKind_[indexOf(earlier)];
  return &core(static_cast<CoreId>(index));
}

void Machine::awaitScratchpads(CoreId id) const {
  if (PendingWork *work = memory_.pending().get())
    work->await(id);
}

llvm::ArrayRef<std::byte> Machine::scratchBytes(Buffer scratchpad) const {
  awaitScratchpads(scratchpad.core());
  return core(scratchpad.core()).scratchpad(scratchpad.space()).bytes();
}

Actor Machine::actorOf(CoreId id, Pipe pipe) const {
  return {core(id).rank, core(id).name(), nameOf(pipe).str()};
}

void Machine::announce(const Event &event, Observers observers) const {
  for (Observer *observer : observers)
    observer->observe(*this, event);
}

void Machine::place(Core &core) const {
  const uint32_t subs = coresPerBlock(kernel(), core.kind);
  core.status = Core::Status::Idle;
  if (core.number >= module().blocks * subs)
    return;
  core.placement = {core.number / subs, core.number % subs, subs};
  core.frame = program_->initialFrame();
  core.spin = {};
  const std::array<uint64_t, specialRegisterCount> specials{core.placement.block, module().blocks,
                                                            core.placement.sub,   subs,
                                                            indexOf(core.rank),   module().ranks};
  std::ranges::copy(specials, core.frame.registers.begin());
  const std::vector<Section> &sections = kernel().sections;
  const Section *section =
      sectionFor(kernel(), core.kind, core.rank, core.placement.block, core.placement.sub);
  core.status = Core::Status::Running;
  // With no section of its own, a core goes straight to the `halt` that ends another.
  core.frame.pc = section ? section->begin : preceding(sections.back().end);
}

void Machine::beginLaunch(Observers observers) {
  affected_.clear();
  for (CoreId id : IdRange(coreCount())) {
    Core &core = cores_[id].edit();
    // It may have halted inside a call.
    memory_.budget().refund(std::ssize(core.frame.returns) * Frame::bytesPerCall);
    core.frame.returns.clear();
    memory_.budget().refund(std::exchange(core.frame.privates, {}).heldBytes());
    for (ModeOrigin *origin : core.modes.origins())
      origin->isEarlierLaunch = true;
    place(core);
    busyCores_ += isBusy(core) ? 1U : 0U;
    affected_.push_back(id);
  }
  announce(event::LaunchBegan{kernelId()}, observers);
}

void Machine::inherit(const DeviceLegacy &legacy) {
  for (const auto &[place, left] : legacy)
    if (const Core *heir = std::apply(std::bind_front(&Machine::findCore, this), place))
      static_cast<LastingState &>(cores_[heir->id].edit()) = left;
}

void Machine::bequeath(DeviceLegacy &legacy) const {
  for (const Shared<Core> &each : cores_) {
    LastingState &left = legacy[{each->rank, each->kind, each->number}] = *each;
    for (ModeOrigin *origin : left.modes.origins())
      origin->instruction.reset();
  }
}

void Machine::start(Observers observers) {
  if (module().launches.empty()) {
    status_ = Status::Finished;
    return;
  }
  try {
    memory_.budget().spend(program_->initialFrame().fixedBytes() * std::ssize(cores_),
                           "the registers and tile slots of its cores");
  } catch (const Fault &fault) {
    return stop(fault.toDiagnostic(), observers);
  }
  beginLaunch(observers);
  endFinishedLaunches(observers);
}

void Machine::endFinishedLaunches(Observers observers) {
  while (busyCores_ == 0 && status_ == Status::Running) {
    const bool isLast = launch_ + 1 == module().launches.size();
    if (isLast && options_.staysOpen)
      return;
    if (isLast)
      status_ = Status::Finished;
    announce(event::LaunchEnded{isLast}, observers);
    if (!isLast) {
      ++launch_;
      beginLaunch(observers);
    }
  }
}

void Machine::close(Observers observers) {
  options_.staysOpen = false;
  endFinishedLaunches(observers);
}

void Machine::stop(Diagnostic fault, Observers observers) {
  for (const Shared<Core> &each : cores_)
    if (!each->unfinishedLine.empty())
      announce(event::Printed{each->id, validText(each->unfinishedLine)}, observers);
  status_ = Status::Faulted;
  fault_ = std::make_shared<Diagnostic>(std::move(fault));
  announce(event::Stopped{}, observers);
}

void Machine::declareDeadlock(Observers observers) { stop(describeDeadlock(*this), observers); }

bool Machine::canIssue(CoreId id) const {
  const Core &issuer = core(id);
  if (issuer.status != Core::Status::Running || issuer.held || issuer.spin.parked ||
      issuer.posted.size() >= maxPostedWrites || status_ != Status::Running)
    return false;
  const std::vector<Step> &steps = issuer.sequence.steps;
  return steps.empty() || mayTake(program_->profile(), issuer, steps.back());
}

void Machine::listPending(CoreId id, llvm::SmallVectorImpl<Action> &actions) const {
  const Core &owner = core(id);
  if (owner.isDrained() || status_ != Status::Running)
    return;
  const size_t first = actions.size();
  forEachReadyWrite(
      owner, [&](const PostedWrite &write) { actions.push_back(Action::land(id, write.id)); });
  for (size_t pipe = 0; pipe < pipeCount && owner.queued > 0; ++pipe)
    if (!owner.queues[pipe].empty())
      forEachReadyOp(program_->profile(), owner, static_cast<Pipe>(pipe),
                     [&](const PipeOp &op) { actions.push_back(Action::complete(id, op.id)); });
  if (owner.queued > 0 && actions.size() > first + 1)
    std::ranges::sort(actions.begin() + first, actions.end(), {}, &Action::id);
}

std::vector<Action> Machine::listActions() const {
  llvm::SmallVector<Action, 16> actions;
  for (CoreId id : IdRange(status_ == Status::Running ? coreCount() : CoreId{})) {
    if (canIssue(id))
      actions.push_back(Action::issue(id));
    listPending(id, actions);
    for (GmAddress line : core(id).cache.sortedAddresses())
      actions.push_back(Action::evict(id, line));
  }
  return {actions.begin(), actions.end()};
}

bool Machine::isPossible(const Action &action) const {
  if (!cores_.contains(action.core) || status_ != Status::Running)
    return false;
  if (action.kind == Action::Kind::Issue)
    return canIssue(action.core);
  if (action.kind == Action::Kind::Evict)
    return action.line == action.line.line() &&
           core(action.core).cache.find(action.line) != nullptr;
  llvm::SmallVector<Action, 8> pending;
  listPending(action.core, pending);
  return llvm::is_contained(pending, action);
}

uint64_t Machine::ageOf(const Action &action) const {
  const Core &owner = core(action.core);
  if (action.kind == Action::Kind::Land)
    return owner.findPosted(action.id)->age;
  const PipeOp *op = owner.findQueued(action.id);
  return op ? op->age : 0;
}

void Machine::openOrCloseLedgers(Observers observers) {
  if (llvm::any_of(observers, std::mem_fn(&Observer::wantsDependencies))) {
    if (!ledgers_)
      ledgers_.emplace();
  } else if (!observers.empty()) {
    ledgers_.reset();
  }
}

void Machine::transit(CoreId id, Observers observers,
                      llvm::function_ref<void(Transition &)> change) {
  if (instructions_ == 0 || ledgers_)
    openOrCloseLedgers(observers);
  affected_.assign(1, id);
  Transition transition(*this, id, observers);
  busyCores_ -= isBusy(transition.core) ? 1U : 0U;
  try {
    change(transition);
    transition.finish();
  } catch (const Fault &fault) {
    stop(transition.locate(fault), observers);
  }
  busyCores_ += isBusy(transition.core) ? 1U : 0U;
  endFinishedLaunches(observers);
}

bool Machine::issue(CoreId id, uint32_t spent, uint32_t budget, Observers observers) {
  const uint32_t left = turnQuantum - spent;
  bool ended = true;
  transit(id, observers, [&](Transition &transition) {
    ended = transition.takeTurn(std::min(budget, left), budget >= left);
  });
  if (!ended)
    affected_.clear();
  return ended;
}

void Machine::apply(const Action &action, Observers observers) {
  transit(action.core, observers, [&](Transition &transition) {
    switch (action.kind) {
    case Action::Kind::Issue:
      transition.takeTurn(turnQuantum, true);
      return;
    case Action::Kind::Complete:
      return transition.complete(action.id);
    case Action::Kind::Land:
      return transition.land(action.id);
    case Action::Kind::Evict:
      return transition.evict(action.line);
    }
  });
}

void Machine::setRegisters(CoreId id, llvm::ArrayRef<uint64_t> registers) {
  cores_[id].edit().frame.registers = registers;
  affected_.clear();
}

void Machine::extend(std::shared_ptr<const Program> program) {
  const std::shared_ptr<const Program> earlier = std::exchange(program_, std::move(program));
  const auto carryOver = [&](PipeOp &op, CodeIndex index) {
    if (!op.work || op.work->instruction != &earlier->module().code[index])
      return;
    auto work = std::make_shared<Work>(*op.work);
    work->instruction = &module().code[index];
    op.work = std::move(work);
  };
  memory_.declare(module());
  const Frame &initial = program_->initialFrame();
  for (Shared<Core> &shared : cores_) {
    Core &each = shared.edit();
    Frame &frame = each.frame;
    for (Step &step : each.sequence.steps)
      carryOver(step.op, frame.pc);
    for (std::vector<PipeOp> &queue : each.queues)
      for (PipeOp &op : queue)
        carryOver(op, op.instruction);
    appendMissing(frame.registers, initial.registers);
    appendMissing(frame.registerTypes, initial.registerTypes);
    appendMissing(frame.tiles, initial.tiles);
    appendMissing(frame.views, initial.views);
    appendMissing(frame.fifos, initial.fifos);
  }
  affected_.clear();
}

void Machine::redirect(CoreId id, CodeIndex pc, Core::Status status) {
  transit(id, {}, [&](Transition &transition) {
    transition.unpark(transition.core);
    transition.core.spin = {};
    transition.core.frame.pc = pc;
    transition.core.status = status;
  });
}

void Machine::hash(Hasher &hasher, llvm::ArrayRef<CoreId> idlers) const {
  hasher.add(status_, launch_);
  memory_.hash(hasher);
  for (const Shared<Core> &each : cores_)
    each->hash(hasher, !llvm::is_contained(idlers, each->id));
}

} // namespace ptovm
