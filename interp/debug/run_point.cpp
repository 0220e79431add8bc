#include "interp/debug/run_point.h"

#include "interp/state/estimated_bytes.h"
#include "interp/state/fault.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

/// A move costs about as much as this many register instructions.
constexpr uint64_t effortPerMove = 32;
constexpr uint64_t effortPerAddition = 2048;

const PipeOp *findHoldingOp(const Core &core) {
  for (const std::vector<PipeOp> &queue : core.queues)
    for (const PipeOp &op : queue)
      if (op.holdsScalar)
        return &op;
  return nullptr;
}

/// The oldest possible completion on `pipe`, or on the pipe whose flag that one waits for.
std::optional<Action> findCompletionFor(const Core &core, Pipe pipe,
                                        llvm::ArrayRef<Action> pending) {
  for (size_t hops = 0; hops < pipeCount && !core.queue(pipe).empty(); ++hops) {
    for (const PipeOp &op : core.queue(pipe))
      if (llvm::is_contained(pending, Action::complete(core.id, op.id)))
        return Action::complete(core.id, op.id);
    const PipeOp &head = core.queue(pipe).front();
    if (head.kind != PipeOp::Kind::WaitFlag)
      break;
    pipe = head.flag.from;
  }
  return std::nullopt;
}

} // namespace

int64_t bytesHeldBy(const Module &module) {
  return estimated_bytes::instruction * std::ssize(module.code);
}

bool isBetweenInstructions(const Core &core) { return !core.sequence.started && !core.held; }

RunPoint::RunPoint(std::shared_ptr<const Program> program, const RunOptions &options, bool settles)
    : simulation_(std::move(program), options), settles_(settles),
      replays_(options.schedule.kind == ScheduleSpec::Kind::Replay) {
  consultSchedule();
}

uint64_t RunPoint::effort() const {
  return machine().instructionCount() + effortPerMove * time_.moves +
         effortPerAddition * additions_;
}

int64_t RunPoint::heldBytes() const {
  return simulation_.heldBytes() + (additions_ > 0 ? bytesHeldBy(machine().module()) : 0);
}

bool RunPoint::hasDrained() const {
  if (scheduled_ || machine().status() != Machine::Status::Running)
    return false;
  for (CoreId id : IdRange(machine().coreCount()))
    if (machine().core(id).status == Core::Status::Running || !machine().core(id).isDrained())
      return false;
  return true;
}

bool RunPoint::isOver() const {
  // The limit is looked at between turns only, or it would depend on the pieces.
  return (time_.within == 0 && !simulation_.isRunning()) || !misfit_.empty() || hasDrained();
}

std::optional<Simulation> RunPoint::ended() const {
  if (!hasDrained())
    return std::nullopt;
  Simulation ended = simulation_;
  ended.drive([](Machine &machine, Observers observers) { machine.close(observers); });
  return ended;
}

bool RunPoint::isSettled() const {
  return !settles_ || !scheduled_ || scheduled_->kind == Action::Kind::Issue;
}

bool RunPoint::endsStep(CoreId core) const {
  return stepped_ && isSettled() &&
         (*stepped_ == core || machine().core(core).status != Core::Status::Running);
}

bool RunPoint::isOnDetour(CoreId core) const {
  return llvm::any_of(detours_, [&](const Detour &detour) { return detour.core == core; });
}

std::optional<Action> RunPoint::ownAction(CoreId id) const {
  if (machine().canIssue(id))
    return Action::issue(id);
  const Core &core = machine().core(id);
  if (core.status != Core::Status::Running || machine().status() != Machine::Status::Running)
    return std::nullopt;
  llvm::SmallVector<Action> pending;
  machine().listPending(id, pending);

  const Step *step = core.sequence.steps.empty() ? nullptr : &core.sequence.steps.back();
  const PipeOp *awaited = findHoldingOp(core);
  if (!awaited && step && step->kind == Step::Kind::Enqueue)
    awaited = &step->op;
  if (awaited)
    if (auto action = findCompletionFor(core, awaited->pipe, pending))
      return action;

  const bool needsPipes = awaited || (step && step->kind == Step::Kind::DrainPipes);
  const auto needed = needsPipes ? Action::Kind::Complete : Action::Kind::Land;
  const auto *found = llvm::find_if(pending, [&](const Action &a) { return a.kind == needed; });
  if (found != pending.end())
    return *found;
  return pending.empty() ? std::nullopt : std::optional(pending.front());
}

/// The action that the course takes in place of the schedule's.
std::optional<Action> RunPoint::departure(const Course &course) const {
  if (const auto *chosen = std::get_if<Action>(&course.kind))
    return *chosen;
  if (std::holds_alternative<Course::Steered>(course.kind) ||
      (std::holds_alternative<TypedCode>(course.kind) && isOnDetour(course.core)))
    return ownAction(course.core);
  return std::nullopt;
}

std::optional<Action> RunPoint::upcoming(const Course &course) const {
  const std::optional<Action> action = departure(course);
  return action ? action : scheduled_;
}

Move RunPoint::advance(const Course &course, uint32_t budget, Observers observers) {
  if (const auto *typed = std::get_if<TypedCode>(&course.kind); typed && time_ == course.begin) {
    add(course.core, *typed);
    reconsider();
    return {};
  }

  const std::optional<Action> departed = departure(course);
  if (!departed && !scheduled_) {
    simulation_.drive([](Machine &machine, Observers all) { machine.declareDeadlock(all); },
                      observers);
    time_ = {time_.moves + 1, 0};
    return {};
  }

  const Action action = departed ? *departed : *scheduled_;
  const Core &core = machine().core(action.core);
  std::optional<CodeIndex> busyWith;
  if (action.kind == Action::Kind::Issue)
    busyWith = core.frame.pc;
  else if (core.held)
    busyWith = findHoldingOp(core)->instruction;

  // A detour has to be caught at its last instruction.
  if (departed || isOnDetour(action.core))
    budget = 1;
  bool moveEnded = true;
  simulation_.drive(
      [&](Machine &machine, Observers all) {
        if (action.kind == Action::Kind::Issue)
          moveEnded = machine.issue(action.core, departed ? 0 : time_.within, budget, all);
        else
          machine.apply(action, all);
      },
      observers);
  const Move move{action, noteProgress(action, busyWith)};

  if (endDetour(action.core) || departed) {
    reconsider();
  } else if (moveEnded) {
    time_ = {time_.moves + 1, 0};
    consultSchedule();
  } else {
    time_.within += budget;
  }
  return move;
}

std::optional<CodeIndex> RunPoint::noteProgress(const Action &action,
                                                std::optional<CodeIndex> busyWith) {
  const Core &core = machine().core(action.core);
  if (action.kind == Action::Kind::Issue || !settles_)
    stepped_.reset();
  // Each round of a long instruction, such as a chunk of a `tput`, is a step.
  // So is the start of a wait that only another core can end.
  const bool endedRound = busyWith && ((core.sequence.steps.empty() && !core.held) ||
                                       core.spin.parked || !ownAction(action.core));
  if (endedRound || (!stepped_ && core.status == Core::Status::Halted))
    stepped_ = action.core;
  const bool finished =
      isBetweenInstructions(core) && machine().status() != Machine::Status::Faulted;
  return finished ? busyWith : std::nullopt;
}

void RunPoint::add(CoreId id, const TypedCode &typed) {
  stepped_.reset();
  simulation_.drive(
      [&](Machine &machine, Observers) { machine.extend(typed.extend(machine.program())); });
  ++additions_;
  if (typed.begin == typed.end)
    return;
  const Core &core = machine().core(id);
  detours_.push_back(
      {id, typed.begin, typed.end, core.frame.pc, core.status, core.frame.returns.size()});
  simulation_.drive([&](Machine &machine, Observers) {
    machine.redirect(id, typed.begin, Core::Status::Running);
  });
}

bool RunPoint::endDetour(CoreId id) {
  const auto detour = llvm::find_if(detours_, [&](const Detour &d) { return d.core == id; });
  const Core &core = machine().core(id);
  if (detour == detours_.end() || !isBetweenInstructions(core) ||
      machine().status() != Machine::Status::Running)
    return false;
  const CodeIndex pc = core.frame.pc;
  const bool running = core.status == Core::Status::Running;
  if (running &&
      (core.frame.returns.size() > detour->callDepth || (pc >= detour->begin && pc < detour->end)))
    return false;
  // A `halt` or a branch out of the added code stands.
  if (running && pc == detour->end)
    simulation_.drive(
        [&](Machine &machine, Observers) { machine.redirect(id, detour->resume, detour->status); });
  detours_.erase(detour);
  return true;
}

void RunPoint::consultSchedule() {
  scheduled_.reset();
  if (machine().status() != Machine::Status::Running)
    return;
  try {
    scheduled_ = simulation_.schedule().choose(machine());
  } catch (const Fault &fault) {
    misfit_ = fault.message;
  }
}

/// Ends a move that was not the schedule's, whose pending choice may no longer be right.
void RunPoint::reconsider() {
  time_ = {time_.moves + 1, 0};
  if (scheduled_ && replays_ && machine().isPossible(*scheduled_))
    return;
  if (scheduled_)
    simulation_.schedule().update(machine(), scheduled_->core);
  consultSchedule();
}

} // namespace ptovm
