// One core moves only when no other can. The others take turns, each going on until it has to wait.
// Every wait therefore passes on as little of the slow core's work as it can.
//
// Tokens store this schedule by name, so a change to its choices needs a new token version.
#include "interp/schedule/policies.h"
#include "interp/schedule/spinners.h"
#include "isa/analysis/dataflow.h"

namespace ptovm {
namespace {

class SlowCoreSchedule final : public Schedule {
public:
  explicit SlowCoreSchedule(const SlowCore &spec) : spec_(spec), spinners_(spec.patience) {}

  std::unique_ptr<Schedule> clone() const override {
    return std::make_unique<SlowCoreSchedule>(*this);
  }
  Spinners *spinners() override { return &spinners_; }

  void update(const Machine & /*machine*/, llvm::ArrayRef<CoreId> cores) override {
    // They go round from the slow core, and under `Lazy` the other way.
    llvm::SmallVector<CoreId, 4> ordered(cores);
    std::ranges::sort(ordered, {}, [&](CoreId id) {
      return isLazy() ? indexOf(spec_.core) - indexOf(id) : indexOf(id) - indexOf(spec_.core);
    });
    for (const CoreId id : ordered)
      if (id != spec_.core && id != running_)
        turns_.push(id);
  }

  std::optional<Action> choose(const Machine &machine) override {
    requireCore(machine, spec_.core);
    if (std::exchange(isNewAction_, false) && hasIssued_ && spec_.headStart > 0 &&
        hasJustSignalledOrLooked(machine, spec_.core))
      --spec_.headStart;
    // Spinners that keep waking each other must not starve the core that they wait for.
    if (spinners_.hasSpunLong())
      graceLeft_ = SlowCore::usualPatience;
    do {
      update(machine, spinners_.takeWoken());
      if (const std::optional<Action> action = nextAction(machine)) {
        spinners_.noteAction(machine, action->core);
        isNewAction_ = action->core == spec_.core;
        if (isNewAction_)
          hasIssued_ = action->kind == Action::Kind::Issue;
        return action;
      }
    } while (spinners_.wakeAll());
    return std::nullopt;
  }

private:
  bool isLazy() const { return spec_.lag == SlowCore::Lag::Lazy; }
  bool mayIssue(const Machine &machine, CoreId id) const {
    return machine.canIssue(id) && !spinners_.isStalled(id);
  }

  /// Pending work must be served now and then, as a loop on `ttest_async` may be waiting for it.
  bool isOverdue() { return ++deferred_ % SlowCore::usualPatience == 0; }

  std::optional<Action> nextAction(const Machine &machine) {
    if (graceLeft_ > 0) {
      --graceLeft_;
      if (const std::optional<Action> action = nextActionOf(machine, spec_.core))
        return action;
    }
    if (mayIssue(machine, spec_.core) && (spec_.headStart > 0 || hurries(machine)) && !isOverdue())
      return Action::issue(spec_.core);
    if (spec_.headStart > 0)
      if (const std::optional<Action> action = nextActionOf(machine, spec_.core))
        return action;
    for (; running_ || !turns_.empty(); running_.reset()) {
      if (!running_)
        running_ = turns_.pop();
      if (const std::optional<Action> action = nextActionOf(machine, *running_))
        return action;
    }
    return nextActionOf(machine, spec_.core);
  }

  /// With only its writes slow, the core issues first, unless it has just touched data. Then the
  /// others get their chance before a returning atomic can tell them.
  bool hurries(const Machine &machine) const {
    if (spec_.lag != SlowCore::Lag::Writes)
      return false;
    const std::optional<CodeIndex> last = lastFinishedBy(machine.core(spec_.core));
    if (!hasIssued_ || !last || machine.program().mayReadSignal(*last))
      return true;
    const Instruction &instruction = machine.module().code[*last];
    return !isLoad(instruction) && !isStore(instruction);
  }

  std::optional<Action> nextActionOf(const Machine &machine, CoreId id) {
    llvm::SmallVector<Action, 8> pending;
    machine.listPending(id, pending);
    if (pending.empty())
      return mayIssue(machine, id) ? std::optional(Action::issue(id)) : std::nullopt;
    if (!isLazy() || isOverdue())
      return pending.front();
    return mayIssue(machine, id) ? Action::issue(id) : pending.back();
  }

  SlowCore spec_; ///< With what is left of its head start.
  Spinners spinners_;
  CoreQueue turns_;
  std::optional<CoreId> running_;
  uint64_t graceLeft_ = 0; ///< For so many actions the slow core goes first.
  uint64_t deferred_ = 0;
  bool isNewAction_ = false; ///< The last action of all was the slow core's.
  bool hasIssued_ = false;   ///< The last action of the slow core was a turn.
};

} // namespace

std::unique_ptr<Schedule> makeSlowCoreSchedule(const SlowCore &spec) {
  return std::make_unique<SlowCoreSchedule>(spec);
}

} // namespace ptovm
