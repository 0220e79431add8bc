#include "interp/debug/history.h"

#include "interp/state/estimated_bytes.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

/// The effort between the newest checkpoints, which bounds the replay behind a short step back.
constexpr uint64_t checkpointSpacing = 32 * 1024;

/// The largest budget that cannot take a turn past `limit`.
uint32_t budgetUntil(Time now, Time limit) {
  return now.moves == limit.moves ? limit.within - now.within : turnQuantum;
}

int64_t bytesHeldBy(const Course &course) {
  const auto *typed = std::get_if<TypedCode>(&course.kind);
  return estimated_bytes::course + (typed ? typed->heldBytes : 0);
}

} // namespace

History::History(RunPoint first) : now_(first), checkpoints_{std::move(first)} {}

int64_t History::room() const {
  return now_.simulation().options().maxMemoryBytes - now_.heldBytes() - logBytes_;
}

void History::dropLastCourse() {
  logBytes_ -= bytesHeldBy(log_.back());
  log_.pop_back();
}

void History::setCourse(Course course) {
  MemoryBudget budget = now_.machine().memory().budget();
  budget.spend(now_.heldBytes() - budget.spent() + logBytes_ + bytesHeldBy(course),
               "the commands in the history");
  course.begin = now_.time();
  if (!log_.empty() && log_.back().begin == course.begin)
    dropLastCourse();
  logBytes_ += bytesHeldBy(course);
  log_.push_back(std::move(course));
}

Move History::advance(uint32_t budget, Observers observers) {
  const Move move = now_.advance(log_.back(), budget, observers);
  keepCheckpoint();
  return move;
}

void History::keepCheckpoint() {
  const uint64_t effort = now_.effort();
  if (effort - checkpoints_.back().effort() < checkpointSpacing ||
      (checkpoints_.size() == 1 && now_.heldBytes() > room()))
    return;
  checkpoints_.push_back(now_);
  // A checkpoint goes when the gap that it leaves is no longer than the time since.
  for (size_t index = checkpoints_.size() - 2; index > 0; --index) {
    const uint64_t gapEnd = checkpoints_[index + 1].effort();
    if (gapEnd - checkpoints_[index - 1].effort() <= effort - gapEnd)
      checkpoints_.erase(checkpoints_.begin() + static_cast<ptrdiff_t>(index));
  }
  // Without room the oldest go too, which makes going far back slower and nothing else.
  int64_t left = room();
  auto kept = checkpoints_.end();
  while (kept - 1 != checkpoints_.begin() && (left -= kept[-1].heldBytes()) >= 0)
    --kept;
  checkpoints_.erase(checkpoints_.begin() + 1, kept);
}

const Course &History::courseFrom(Time time) const {
  return *std::prev(
      llvm::partition_point(log_, [&](const Course &course) { return course.begin <= time; }));
}

void History::rewind(Time time) {
  while (!log_.empty() && log_.back().begin >= time)
    dropLastCourse();
  if (time == now_.time())
    return;
  while (checkpoints_.back().time() > time)
    checkpoints_.pop_back();
  now_ = checkpoints_.back();
  while (now_.time() < time) {
    const Course &course = courseFrom(now_.time());
    const Time limit = &course == &log_.back() ? time : std::next(&course)->begin;
    now_.advance(course, budgetUntil(now_.time(), limit), {});
    keepCheckpoint();
  }
}

void History::scan(const RunPoint &from, Time end, Probe &probe,
                   llvm::function_ref<bool()> interrupted,
                   llvm::function_ref<bool(Hit)> onHit) const {
  Observer *observer = probe.observer();
  const Observers observers = observer ? Observers(observer) : Observers();
  const bool singly = probe.needsEveryInstruction();
  RunPoint state = from;
  probe.beginStretch(state);
  while (state.time() < end && !interrupted()) {
    const Time time = state.time();
    const Course &course = courseFrom(time);
    const Time limit = &course == &log_.back() ? end : std::min(end, std::next(&course)->begin);
    const bool hitBefore = probe.beforeMove(state, course);
    const Move move = state.advance(course, singly ? 1 : budgetUntil(time, limit), observers);
    if ((probe.afterMove(state, move) || hitBefore) && !onHit({time, course.core}))
      return;
  }
}

void History::replay(Probe &probe) const {
  scan(checkpoints_.front(), now_.time(), probe, [] { return false; }, [](Hit) { return true; });
}

std::optional<History::Hit> History::searchBack(Probe &probe, Time end, uint64_t count,
                                                llvm::function_ref<bool()> interrupted) const {
  for (const RunPoint &checkpoint : llvm::reverse(checkpoints_)) {
    if (checkpoint.time() >= end)
      continue;
    uint64_t hits = 0;
    std::optional<Hit> last;
    const auto scanUpTo = [&](uint64_t wanted) {
      hits = 0;
      scan(checkpoint, end, probe, interrupted, [&](Hit hit) {
        last = hit;
        return ++hits < wanted;
      });
    };
    scanUpTo(UINT64_MAX);
    const uint64_t found = hits;
    // Counting first and replaying again keeps no list of hits, however far back the target is.
    if (found >= count && count > 1)
      scanUpTo(found - count + 1);
    if (interrupted())
      return std::nullopt;
    if (found >= count)
      return last;
    count -= found;
    end = checkpoint.time();
  }
  return std::nullopt;
}

} // namespace ptovm
