// Nothing completes until every core waits, and then only the newest step.
#include "interp/schedule/policies.h"

#include <map>

namespace ptovm {
namespace {

/// A loop that counts its polls never waits, yet what it polls for must land in the end. After this
/// many choices the oldest step is served, and sooner each time until the backlog is gone.
constexpr uint32_t fullPatience = 32768;
constexpr uint32_t leastPatience = 16;

class LazySchedule final : public Schedule {
public:
  std::unique_ptr<Schedule> clone() const override { return std::make_unique<LazySchedule>(*this); }

  void update(const Machine & /*machine*/, llvm::ArrayRef<CoreId> cores) override {
    for (CoreId id : cores) {
      turns_.push(id);
      stale_.push(id);
    }
  }

  std::optional<Action> choose(const Machine &machine) override {
    if (++waited_ > patience_) {
      waited_ = 0;
      refresh(machine);
      if (!ready_.empty()) {
        patience_ = std::max(leastPatience, patience_ / 2);
        return ready_.begin()->second;
      }
    }
    if (const std::optional<Action> turn = takeNextTurn(machine, turns_))
      return turn;
    refresh(machine);
    if (ready_.empty())
      return std::nullopt;
    if (ready_.size() == 1) {
      waited_ = 0;
      patience_ = fullPatience;
    }
    return ready_.rbegin()->second;
  }

private:
  void refresh(const Machine &machine) {
    agesOf_.resize(indexOf(machine.coreCount()));
    while (!stale_.empty()) {
      const CoreId id = stale_.pop();
      for (uint64_t age : agesOf_[id])
        ready_.erase(age);
      agesOf_[id].clear();
      llvm::SmallVector<Action, 8> pending;
      machine.listPending(id, pending);
      if (pending.empty())
        continue;
      for (const Action &action : {pending.front(), pending.back()}) {
        agesOf_[id].push_back(machine.ageOf(action));
        ready_.emplace(agesOf_[id].back(), action);
      }
    }
  }

  CoreQueue turns_;
  CoreQueue stale_;
  std::map<uint64_t, Action> ready_; ///< The oldest and the newest of each core, by age.
  IdVector<CoreId, llvm::SmallVector<uint64_t, 2>> agesOf_;
  uint32_t waited_ = 0;
  uint32_t patience_ = fullPatience;
};

} // namespace

std::unique_ptr<Schedule> makeLazySchedule() { return std::make_unique<LazySchedule>(); }

} // namespace ptovm
