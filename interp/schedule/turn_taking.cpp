// The cores take turns that each end with a signal read or a store, however long the work before it
// takes. Cores that check a word and then set it therefore all pass the check together.
//
// Tokens store this schedule by name, so a change to its choices needs a new token version.
#include "interp/schedule/policies.h"
#include "interp/schedule/spinners.h"

namespace ptovm {
namespace {

class TurnTakingSchedule final : public Schedule {
public:
  explicit TurnTakingSchedule(const SlowCore &spec) : last_(spec.core), spinners_(spec.patience) {}

  std::unique_ptr<Schedule> clone() const override {
    return std::make_unique<TurnTakingSchedule>(*this);
  }
  Spinners *spinners() override { return &spinners_; }

  void update(const Machine & /*machine*/, llvm::ArrayRef<CoreId> cores) override {
    llvm::SmallVector<CoreId, 4> ordered(cores);
    std::ranges::sort(ordered, {}, [&](CoreId id) { return indexOf(id) - indexOf(last_) - 1; });
    for (const CoreId id : ordered)
      if (id != running_)
        turns_.push(id);
  }

  std::optional<Action> choose(const Machine &machine) override {
    requireCore(machine, last_);
    do {
      update(machine, spinners_.takeWoken());
      for (; running_ || !turns_.empty(); running_.reset()) {
        if (!running_) {
          running_ = turns_.pop();
          hasIssued_ = false;
        }
        if (const std::optional<Action> action = continueTurn(machine, *running_)) {
          spinners_.noteAction(machine, action->core);
          return action;
        }
      }
    } while (spinners_.wakeAll());
    return std::nullopt;
  }

private:
  std::optional<Action> continueTurn(const Machine &machine, CoreId id) {
    llvm::SmallVector<Action, 8> pending;
    machine.listPending(id, pending);
    if (!pending.empty())
      return pending.front();
    if (!machine.canIssue(id) || spinners_.isStalled(id))
      return std::nullopt;
    if (std::exchange(hasIssued_, true) && hasJustSignalledOrLooked(machine, id)) {
      turns_.push(id);
      return std::nullopt;
    }
    return Action::issue(id);
  }

  CoreId last_; ///< In the first round.
  Spinners spinners_;
  CoreQueue turns_;
  std::optional<CoreId> running_;
  bool hasIssued_ = false; ///< In this turn.
};

} // namespace

std::unique_ptr<Schedule> makeTurnTakingSchedule(const SlowCore &spec) {
  return std::make_unique<TurnTakingSchedule>(spec);
}

} // namespace ptovm
