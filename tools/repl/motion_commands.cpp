// The commands that move the machine, forwards or backwards.
#include "interp/debug/wording.h"
#include "interp/state/fault.h"
#include "isa/support/text_table.h"
#include "tools/repl/commands.h"
#include "tools/repl/places.h"

#include <algorithm>

namespace ptovm {
namespace {

void reportWatchedChange(Repl &repl, const Subject &subject, const Reading &other, bool backwards) {
  const Reading here = takeReading(repl.machine(), subject);
  const Reading &before = backwards ? here : other;
  const Reading &after = backwards ? other : here;
  const auto [old, fresh] = std::ranges::mismatch(before.values, after.values);
  if (old == before.values.end()) {
    repl.out() << "a cached or posted copy " << (backwards ? "changes next" : "changed") << '\n';
    return;
  }
  if (before.values.size() > 1)
    repl.out() << "element " << old - before.values.begin() << ' ';
  repl.out() << (backwards ? "changes next from " : "changed from ") << toString(*old) << " to "
             << toString(*fresh) << '\n';
}

void reportTrip(Repl &repl, bool backwards) {
  const Trip &trip = repl.debugger().stopPoints().trip();
  const StopPoint &point = *repl.debugger().stopPoints().find(trip.number);
  const auto *subject = std::get_if<Subject>(&point.trigger);
  repl.out() << (subject ? "watch " : "breakpoint ") << indexOf(point.number) << ", "
             << point.description << (subject ? ": " : "\n");
  if (subject)
    reportWatchedChange(repl, *subject, backwards ? trip.after : trip.before, backwards);
}

/// The steps of a core that has halted are those of the others.
void reportWhatComesNext(Repl &repl) {
  const Machine &machine = repl.machine();
  const std::optional<Action> action =
      repl.debugger().now().upcoming({repl.core(), Course::Scheduled{}, {}});
  if (action && action->kind == Action::Kind::Issue)
    repl.out() << "next: " << describePosition(machine, action->core) << '\n';
  else if (action)
    repl.out() << "next: " << describeChoice(machine, *action) << " on "
               << describeCore(machine, action->core) << '\n';
}

void reportStop(Repl &repl, Stop stop, bool backwards) {
  if (stop == Stop::Over)
    return;
  if (stop == Stop::Tripped)
    reportTrip(repl, backwards);
  else if (stop == Stop::Interrupted)
    repl.out() << "interrupted\n";
  else if (stop == Stop::Start)
    repl.out() << "back at the start\n";
  repl.out() << describePosition(repl.machine(), repl.core()) << '\n';
  if (repl.machine().core(repl.core()).status != Core::Status::Running)
    reportWhatComesNext(repl);
}

void moveForwards(Repl &repl, llvm::function_ref<Stop(Narrator &)> move) {
  Stop stop{};
  repl.narrate([&](Narrator &narrator) { return stop = move(narrator); });
  reportStop(repl, stop, false);
}

/// Landings and completions, oldest first, and then evictions.
std::vector<Action> listChoices(const Machine &machine) {
  if (machine.status() != Machine::Status::Running)
    return {};
  std::vector<Action> choices = machine.listActions();
  std::erase_if(choices, [](const Action &action) { return action.kind == Action::Kind::Issue; });
  std::ranges::sort(choices, {}, [&](const Action &action) {
    return std::pair(action.kind == Action::Kind::Evict ? UINT64_MAX : machine.ageOf(action),
                     action);
  });
  return choices;
}

void moveByLines(Repl &repl, uint64_t count, Debugger::Calls calls) {
  Debugger &debugger = repl.debugger();
  moveForwards(repl, [&](Narrator &narrator) {
    Stop stop = Stop::Done;
    while (stop == Stop::Done && count-- > 0)
      stop = debugger.isInterrupted() ? Stop::Interrupted : debugger.next(narrator, calls);
    return stop;
  });
}

} // namespace

void command::step(Repl &repl, llvm::StringRef argument) {
  if (isFromCxx(repl.module()))
    moveByLines(repl, parsePositive(argument), Debugger::Calls::Enter);
  else
    stepInstructions(repl, argument);
}

void command::stepInstructions(Repl &repl, llvm::StringRef argument) {
  const uint64_t count = parsePositive(argument);
  moveForwards(repl, [&](Narrator &narrator) { return repl.debugger().step(count, narrator); });
}

void command::next(Repl &repl, llvm::StringRef argument) {
  moveByLines(repl, parsePositive(argument), Debugger::Calls::Pass);
}

void command::resume(Repl &repl, llvm::StringRef) {
  moveForwards(repl, [&](Narrator &narrator) { return repl.debugger().resume({}, narrator); });
}

void command::until(Repl &repl, llvm::StringRef argument) {
  const CodePlace goal = findCodePlace(repl.module(), argument);
  moveForwards(
      repl, [&](Narrator &narrator) { return repl.debugger().until(goal.instructions, narrator); });
}

void command::back(Repl &repl, llvm::StringRef argument) {
  reportStop(repl, repl.debugger().back(parsePositive(argument)), true);
}

void command::reverseResume(Repl &repl, llvm::StringRef) {
  reportStop(repl, repl.debugger().reverseResume(), true);
}

void command::restart(Repl &repl, llvm::StringRef) {
  repl.debugger().rewind({});
  reportStop(repl, Stop::Start, true);
}

void command::choices(Repl &repl, llvm::StringRef) {
  const Machine &machine = repl.machine();
  TextTable table;
  for (const Action &action : listChoices(machine))
    table.push_back({std::to_string(table.size() + 1), describeCore(machine, action.core),
                     describeChoice(machine, action)});
  repl.out() << (table.empty() ? "the hardware has nothing to land, complete or evict\n"
                               : alignColumns(table));
}

void command::choose(Repl &repl, llvm::StringRef argument) {
  const uint64_t number = parsePositive(argument);
  const std::vector<Action> actions = listChoices(repl.machine());
  if (number > actions.size())
    throw Fault(Code::Input, formatText("there is no choice {}", number), "`choices` lists them");
  repl.narrate(
      [&](Narrator &narrator) { return repl.debugger().choose(actions[number - 1], narrator); });
}

} // namespace ptovm
