#include "interp/debug/debugger.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

/// Of a longer run of steps, only this many at the end are narrated.
constexpr uint64_t narratedSteps = 32;
/// A line that takes longer may be waiting for another core, or may never end.
constexpr uint64_t mostSteeredMoves = 100'000;

RunOptions optionsForDebugging(RunOptions options, bool followsSchedule) {
  options.staysOpen = true;
  if (!followsSchedule)
    options.schedule.kind = ScheduleSpec::Kind::Lazy;
  return options;
}

/// The first core with something to run, or failing that the first in the launch.
CoreId firstBusyCore(const Machine &machine) {
  std::optional<CoreId> first;
  for (CoreId id : IdRange(machine.coreCount())) {
    const Core &core = machine.core(id);
    if (core.status == Core::Status::Running &&
        machine.module().code[core.frame.pc].opcode != Opcode::Halt)
      return id;
    if (!first && core.status != Core::Status::Idle)
      first = id;
  }
  return first.value_or(CoreId{});
}

/// Whether one of the instructions is in the core's own section, or in a function.
bool mayReachAny(const Machine &machine, const Core &core, llvm::ArrayRef<CodeIndex> instructions) {
  const Frame &frame = core.frame;
  const CodeIndex home = frame.returns.empty() ? frame.pc : frame.returns.front();
  const auto holds = [](const auto &body, CodeIndex index) {
    return index >= body.begin && index < body.end;
  };
  return core.status == Core::Status::Running && llvm::any_of(instructions, [&](CodeIndex index) {
           return llvm::any_of(
                      machine.kernel().sections,
                      [&](const Section &s) { return holds(s, home) && holds(s, index); }) ||
                  llvm::any_of(machine.module().functions,
                               [&](const Function &f) { return holds(f, index); });
         });
}

/// The lines that lead to an instruction, from the outermost on and at most `depth` of them.
std::vector<std::pair<FileId, uint32_t>> linesOf(const Module &module, CodeIndex instruction,
                                                 size_t depth = SIZE_MAX) {
  const std::vector<LocationId> chain = module.sources.chainFrom(module.code[instruction].location);
  std::vector<std::pair<FileId, uint32_t>> lines;
  for (const LocationId id : llvm::reverse(chain))
    if (lines.size() < depth)
      lines.emplace_back(module.sources.locations[id].file, module.sources.locations[id].line);
  return lines;
}

bool isInsideCxxLine(const Machine &machine, const Core &core) {
  const Module &module = machine.module();
  const CodeIndex pc = core.frame.pc;
  return core.status == Core::Status::Running && isFromCxx(module) && pc != CodeIndex{} &&
         (!isBetweenInstructions(core) || linesOf(module, pc) == linesOf(module, preceding(pc)));
}

class StepProbe : public Probe {
public:
  bool beforeMove(const RunPoint &state, const Course &course) override {
    return state.time() == course.begin ||
           (!std::holds_alternative<TypedCode>(course.kind) && state.endsStep(course.core) &&
            !isInsideCxxLine(state.machine(), state.machine().core(course.core)));
  }
};

} // namespace

Debugger::Debugger(std::shared_ptr<const Program> program, RunOptions options, bool followsSchedule,
                   const std::atomic<bool> *interrupt)
    : history_(RunPoint(std::move(program),
                        optionsForDebugging(std::move(options), followsSchedule), followsSchedule)),
      followsSchedule_(followsSchedule), interrupt_(interrupt), core_(firstBusyCore(machine())) {}

void Debugger::setCurrentCore(CoreId core) {
  if (core != std::exchange(core_, core))
    retraceEnd_ = {};
}

void Debugger::setSteppingCourse() {
  if (followsSchedule_ || now().time() < retraceEnd_)
    history_.setCourse({core_, Course::Scheduled{}, {}});
  else
    history_.setCourse({core_, Course::Steered{}, {}});
}

Stop Debugger::drive(Drive how, Narrator &narrator, llvm::function_ref<bool(const Move &)> isDone) {
  const std::array<Observer *, 2> observers{&narrator, stopPoints_.observer()};
  const uint32_t budget = how.singly || stopPoints_.needsEveryInstruction() ? 1 : turnQuantum;
  size_t checked = now().simulation().checkerFindingCount();
  size_t shown = how.heedsFindings ? now().simulation().findings().size() : 0;
  // The current core must be able to leave the breakpoint at which it stands.
  bool coreHasMoved = how.heedsFindings && now().time() == Time{} && !leftStart_;
  leftStart_ |= coreHasMoved;

  stopPoints_.beginStretch(now());
  while (!now().isOver()) {
    if (how.heedsBreakpoints && stopPoints_.beforeMove(now(), *history_.course()) &&
        (coreHasMoved || stopPoints_.trip().core != core_))
      return Stop::Tripped;
    const Move move = history_.advance(budget, observers);
    narrator.noteMove(machine(), move);
    coreHasMoved |= move.action == Action::issue(core_);
    if (stopPoints_.afterMove(now(), move))
      return Stop::Tripped;
    if (now().isOver())
      break;
    // An allowed finding is the checker's, but is not shown.
    if (how.heedsFindings &&
        checked != std::exchange(checked, now().simulation().checkerFindingCount()) &&
        shown != now().simulation().findings().size())
      return Stop::Finding;
    if (isDone(move))
      return Stop::Done;
    if (isInterrupted())
      return Stop::Interrupted;
  }
  return Stop::Over;
}

Stop Debugger::step(uint64_t count, Narrator &narrator) {
  setSteppingCourse();
  narrator.setTerse(count > narratedSteps);
  // A single step is never cut short for another core's breakpoint.
  return drive({.heedsBreakpoints = count > 1}, narrator, [&](const Move &) {
    if (now().endsStep(core_) && --count <= narratedSteps)
      narrator.setTerse(false);
    return count == 0;
  });
}

Stop Debugger::stepUntil(Narrator &narrator, llvm::function_ref<bool(const Core &)> hasArrived) {
  setSteppingCourse();
  uint64_t moves = 0;
  return drive({}, narrator, [&](const Move &) {
    if (++moves == mostSteeredMoves) {
      history_.setCourse({core_, Course::Scheduled{}, {}});
      narrator.setTerse(true);
    }
    return now().endsStep(core_) && hasArrived(machine().core(core_));
  });
}

Stop Debugger::next(Narrator &narrator, Calls calls) {
  if (machine().core(core_).status != Core::Status::Running)
    return step(1, narrator);
  const CodeIndex start = machine().core(core_).frame.pc;
  size_t levels = 1;
  if (isFromCxx(machine().module()))
    levels = calls == Calls::Enter ? SIZE_MAX : linesOf(machine().module(), start).size();
  const auto lineOf = [&](const Core &core) {
    return linesOf(machine().module(), core.frame.pc, levels);
  };
  const auto line = lineOf(machine().core(core_));
  const size_t depth = machine().core(core_).frame.returns.size();

  return stepUntil(narrator, [&](const Core &core) {
    return core.status != Core::Status::Running ||
           (isBetweenInstructions(core) && core.frame.returns.size() <= depth &&
            (lineOf(core) != line || core.frame.pc == start));
  });
}

Stop Debugger::until(llvm::ArrayRef<CodeIndex> goal, Narrator &narrator) {
  if (!mayReachAny(machine(), machine().core(core_), goal))
    return resume(goal, narrator);
  narrator.setTerse(true);
  return stepUntil(narrator, [&](const Core &core) {
    return core.status != Core::Status::Running ||
           (isBetweenInstructions(core) && llvm::is_contained(goal, core.frame.pc));
  });
}

Stop Debugger::resume(llvm::ArrayRef<CodeIndex> goal, Narrator &narrator) {
  history_.setCourse({core_, Course::Scheduled{}, {}});
  narrator.setTerse(true);
  std::optional<CoreId> mover;
  bool coreHasMoved = false;
  const Stop stop =
      drive({.singly = !goal.empty(), .heedsFindings = true}, narrator, [&](const Move &move) {
        coreHasMoved |= move.action == Action::issue(core_);
        mover = findCoreArrivingAt(now(), *history_.course(), goal);
        return mover && (coreHasMoved || mover != core_);
      });
  if (stop == Stop::Tripped)
    core_ = *stopPoints_.trip().core;
  else if (stop == Stop::Done)
    core_ = *mover;
  else if (stop != Stop::Interrupted && narrator.lastMover() &&
           (stop == Stop::Finding || machine().status() == Machine::Status::Faulted))
    core_ = *narrator.lastMover();
  history_.attributeCourse(core_);
  return stop;
}

Stop Debugger::choose(const Action &action, Narrator &narrator) {
  retraceEnd_ = {};
  history_.setCourse({core_, action, {}});
  Observer *observer = &narrator;
  narrator.noteMove(machine(), history_.advance(1, observer));
  return now().isOver() ? Stop::Over : Stop::Done;
}

Stop Debugger::add(TypedCode typed, Narrator &narrator) {
  retraceEnd_ = {};
  history_.setCourse({core_, std::move(typed), {}});
  Observer *observer = &narrator;
  uint64_t moves = 0;
  const auto canGoOn = [&] {
    if (now().isOver() || ++moves == mostSteeredMoves)
      return false;
    return now().isOnDetour(core_) ? now().ownAction(core_).has_value() : !now().isSettled();
  };
  do {
    narrator.noteMove(machine(), history_.advance(1, observer));
    if (isInterrupted())
      return Stop::Interrupted;
  } while (canGoOn());
  return Stop::Done;
}

void Debugger::rewind(Time time) {
  // Where the `continue` that holds `time` ended, if it was one.
  const llvm::ArrayRef<Course> log = history_.log();
  const auto *later = llvm::partition_point(log, [&](const Course &c) { return c.begin <= time; });
  const bool wasScheduled =
      later != log.begin() && std::holds_alternative<Course::Scheduled>(std::prev(later)->kind);
  if (!wasScheduled || time == Time{})
    retraceEnd_ = {};
  else if (later == log.end())
    retraceEnd_ = std::max(retraceEnd_, now().time());
  else
    retraceEnd_ = later->begin;

  if (time == Time{}) {
    leftStart_ = false;
    if (!log.empty())
      core_ = log.front().core;
  }
  history_.rewind(time);
}

Stop Debugger::goBackTo(std::optional<History::Hit> hit, Stop reason) {
  if (isInterrupted())
    return Stop::Interrupted;
  rewind(hit ? hit->time : Time{});
  if (!hit)
    return Stop::Start;
  core_ = hit->core;
  return reason;
}

Stop Debugger::back(uint64_t count) {
  StepProbe probe;
  return goBackTo(history_.searchBack(probe, now().time(), count, [&] { return isInterrupted(); }),
                  Stop::Done);
}

Stop Debugger::reverseResume() {
  std::optional<History::Hit> hit;
  if (!stopPoints_.all().empty())
    hit = history_.searchBack(stopPoints_, now().time(), 1, [&] { return isInterrupted(); });
  const Stop stop = goBackTo(hit, Stop::Tripped);
  if (stop == Stop::Tripped) {
    core_ = *stopPoints_.trip().core;
    leftStart_ = true;
  }
  return stop;
}

} // namespace ptovm
