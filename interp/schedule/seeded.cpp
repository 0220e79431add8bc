// Each action gets a random delay when it becomes possible, and the one due first goes next. Delays
// range over powers of two: a uniform choice would hardly ever hold one step back for long.
//
// Seeds are stored in replay tokens, so any change to the draws needs a new token version.
#include "interp/schedule/policies.h"
#include "interp/state/random.h"

#include <set>

namespace ptovm {
namespace {

class SeededSchedule final : public Schedule {
public:
  explicit SeededSchedule(uint64_t seed) : random_(seed) {
    constexpr uint64_t evictionOdds[] = {0, 32, 8, 3};
    evictOneIn_ = evictionOdds[random_.below(4)];
    stallOneIn_ = uint64_t{2} << random_.below(4);
  }

  std::unique_ptr<Schedule> clone() const override {
    return std::make_unique<SeededSchedule>(*this);
  }

  void update(const Machine &machine, llvm::ArrayRef<CoreId> cores) override {
    timetables_.resize(indexOf(machine.coreCount()));
    for (CoreId id : cores) {
      Timetable &timetable = timetables_[id];
      if (!timetable.empty())
        firstDue_.erase({firstOf(timetable).due, id});
      timetable = retime(machine, id, timetable);
      if (!timetable.empty())
        firstDue_.insert({firstOf(timetable).due, id});
    }
  }

  std::optional<Action> choose(const Machine &machine) override {
    if (firstDue_.empty())
      return std::nullopt;
    const CoreId id = firstDue_.begin()->second;
    const llvm::ArrayRef<CacheLine> lines = machine.core(id).cache.lines();
    if (evictOneIn_ != 0 && !lines.empty() && random_.below(evictOneIn_) == 0)
      return Action::evict(id, lines[random_.below(lines.size())].address);
    Entry &first = firstOf(timetables_[id]);
    now_ = first.due;
    first.taken = true;
    return first.action;
  }

private:
  struct Entry {
    uint64_t due = 0;
    Action action;
    bool taken = false;
  };
  /// A core's possible actions: its turn, then what is pending, oldest first.
  using Timetable = llvm::SmallVector<Entry, 4>;

  static Entry &firstOf(Timetable &timetable) {
    return *std::ranges::min_element(timetable, {}, &Entry::due);
  }

  static bool comesBefore(const Action &a, const Action &b) {
    return b.kind != Action::Kind::Issue && (a.kind == Action::Kind::Issue || a.id < b.id);
  }

  uint64_t drawDelay(const Action &action) {
    const bool isQuick = action.kind == Action::Kind::Issue && random_.below(stallOneIn_) != 0;
    return 1 + random_.below(uint64_t{2} << (isQuick ? 1 : random_.below(11)));
  }

  Timetable retime(const Machine &machine, CoreId id, const Timetable &old) {
    llvm::SmallVector<Action, 8> possible;
    if (machine.canIssue(id))
      possible.push_back(Action::issue(id));
    machine.listPending(id, possible);
    Timetable timetable;
    const Entry *known = old.begin();
    for (const Action &action : possible) {
      while (known != old.end() && comesBefore(known->action, action))
        ++known;
      const bool keepsTime = known != old.end() && known->action == action && !known->taken;
      timetable.push_back({keepsTime ? known->due : now_ + drawDelay(action), action});
    }
    return timetable;
  }

  Random random_;
  uint64_t evictOneIn_ = 0;
  uint64_t stallOneIn_ = 0;
  uint64_t now_ = 0;
  IdVector<CoreId, Timetable> timetables_;
  std::set<std::pair<uint64_t, CoreId>> firstDue_;
};

} // namespace

std::unique_ptr<Schedule> makeSeededSchedule(uint64_t seed) {
  return std::make_unique<SeededSchedule>(seed);
}

} // namespace ptovm
