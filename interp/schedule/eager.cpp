// Cores take turns, and all that can complete does so, oldest first, before the next issue.
#include "interp/schedule/policies.h"
#include "interp/schedule/script.h"

namespace ptovm {
namespace {

class EagerSchedule final : public Schedule {
public:
  explicit EagerSchedule(const ScheduleSpec &spec) : script_(spec) {}

  std::unique_ptr<Schedule> clone() const override {
    return std::make_unique<EagerSchedule>(*this);
  }

  void update(const Machine &machine, llvm::ArrayRef<CoreId> cores) override {
    for (CoreId id : cores) {
      turns_.push(id);
      if (!machine.core(id).isDrained() && !llvm::is_contained(inFlight_, id))
        inFlight_.push_back(id);
    }
  }

  std::optional<Action> choose(const Machine &machine) override {
    if (const std::optional<Action> scripted = script_.next(machine))
      return scripted;
    if (!inFlight_.empty())
      if (const std::optional<Action> pending = oldestPending(machine))
        return pending;
    // A turn lasts for a whole instruction. With thousands of cores, changing core at each inner
    // step would miss the host's cache every time.
    if (!lastTurn_ || !machine.core(lastTurn_->core).sequence.started ||
        !machine.canIssue(lastTurn_->core))
      lastTurn_ = takeNextTurn(machine, turns_);
    return lastTurn_;
  }

private:
  std::optional<Action> oldestPending(const Machine &machine) {
    std::optional<Action> oldest;
    llvm::SmallVector<Action, 8> pending;
    llvm::erase_if(inFlight_, [&](CoreId id) {
      pending.clear();
      machine.listPending(id, pending);
      if (!pending.empty() && (!oldest || machine.ageOf(pending[0]) < machine.ageOf(*oldest)))
        oldest = pending[0];
      return pending.empty();
    });
    return oldest;
  }

  Script script_;
  CoreQueue turns_;
  std::optional<Action> lastTurn_;
  std::vector<CoreId> inFlight_;
};

} // namespace

std::unique_ptr<Schedule> makeEagerSchedule(const ScheduleSpec &spec) {
  return std::make_unique<EagerSchedule>(spec);
}

} // namespace ptovm
