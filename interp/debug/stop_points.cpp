#include "interp/debug/stop_points.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {

std::optional<CoreId> findCoreArrivingAt(const RunPoint &state, const Course &course,
                                         llvm::ArrayRef<CodeIndex> instructions) {
  const std::optional<Action> action = state.upcoming(course);
  if (!action || action->kind != Action::Kind::Issue)
    return std::nullopt;
  const Core &core = state.machine().core(action->core);
  if (isBetweenInstructions(core) && llvm::is_contained(instructions, core.frame.pc))
    return action->core;
  return std::nullopt;
}

const StopPoint *StopPoints::find(StopNumber number) const {
  const auto found = llvm::find_if(points_, [&](const StopPoint &p) { return p.number == number; });
  return found == points_.end() ? nullptr : &*found;
}

StopNumber StopPoints::add(std::string description, std::variant<Breakpoint, Subject> trigger) {
  points_.push_back({StopNumber{++added_}, std::move(description), std::move(trigger)});
  return points_.back().number;
}

void StopPoints::remove(StopNumber number) {
  llvm::erase_if(points_, [&](const StopPoint &point) { return point.number == number; });
}

bool StopPoints::needsEveryInstruction() const {
  return llvm::any_of(points_, [](const StopPoint &point) {
    const auto *subject = std::get_if<Subject>(&point.trigger);
    return !subject || std::holds_alternative<CoreRegister>(*subject);
  });
}

void StopPoints::beginStretch(const RunPoint &state) {
  readings_.clear();
  for (const StopPoint &point : points_) {
    const auto *subject = std::get_if<Subject>(&point.trigger);
    readings_.push_back(subject ? takeReading(state.machine(), *subject) : Reading{});
  }
}

bool StopPoints::beforeMove(const RunPoint &state, const Course &course) {
  // Typed code or a choice is the user's own move, not the program's.
  if (std::holds_alternative<TypedCode>(course.kind) || std::holds_alternative<Action>(course.kind))
    return false;
  for (const StopPoint &point : points_) {
    const auto *breakpoint = std::get_if<Breakpoint>(&point.trigger);
    if (!breakpoint)
      continue;
    const auto core = findCoreArrivingAt(state, course, breakpoint->instructions);
    if (core && (!breakpoint->condition || breakpoint->condition(state.machine(), *core))) {
      trip_ = {point.number, core, {}, {}};
      return true;
    }
  }
  return false;
}

bool StopPoints::afterMove(const RunPoint &state, const Move &move) {
  const bool memoryMayDiffer = std::exchange(sawEvent_, false) || !move.action;
  bool tripped = false;
  for (size_t index = 0; index < points_.size(); ++index) {
    const auto *subject = std::get_if<Subject>(&points_[index].trigger);
    if (!subject || (std::holds_alternative<Window>(*subject) && !memoryMayDiffer))
      continue;
    Reading reading = takeReading(state.machine(), *subject);
    if (reading == readings_[index])
      continue;
    std::swap(reading, readings_[index]);
    if (move.action && !std::exchange(tripped, true))
      trip_ = {points_[index].number, move.action->core, std::move(reading), readings_[index]};
  }
  return tripped;
}

} // namespace ptovm
