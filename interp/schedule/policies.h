// The schedules behind `makeSchedule`, and what they share.
#pragma once

#include "interp/schedule/schedule.h"

#include <deque>

namespace ptovm {

/// Cores in the order in which they were added, each at most once.
class CoreQueue {
public:
  bool empty() const { return order_.empty(); }

  void push(CoreId id) {
    if (indexOf(id) >= present_.size())
      present_.resize(indexOf(id) + 1);
    if (std::exchange(present_[indexOf(id)], 1) == 0)
      order_.push_back(id);
  }

  CoreId pop() {
    const CoreId id = order_.front();
    order_.pop_front();
    present_[indexOf(id)] = 0;
    return id;
  }

private:
  std::deque<CoreId> order_;
  std::vector<uint8_t> present_;
};

/// The next core of `turns` that can issue. The others leave until an update brings them back.
inline std::optional<Action> takeNextTurn(const Machine &machine, CoreQueue &turns) {
  while (!turns.empty())
    if (const CoreId id = turns.pop(); machine.canIssue(id))
      return Action::issue(id);
  return std::nullopt;
}

/// Faults if the machine lacks a core that a token names.
void requireCore(const Machine &machine, CoreId id);
/// The instruction that the core's last issue finished, if it did.
std::optional<CodeIndex> lastFinishedBy(const Core &core);
/// Whether that was a store or a signal read.
bool hasJustSignalledOrLooked(const Machine &machine, CoreId id);

/// Takes the actions of `spec`, then is eager.
std::unique_ptr<Schedule> makeEagerSchedule(const ScheduleSpec &spec);
std::unique_ptr<Schedule> makeLazySchedule();
std::unique_ptr<Schedule> makeSeededSchedule(uint64_t seed);
std::unique_ptr<Schedule> makeSlowCoreSchedule(const SlowCore &spec);
std::unique_ptr<Schedule> makeTurnTakingSchedule(const SlowCore &spec);

} // namespace ptovm
