#include "interp/explore/position.h"

#include "interp/explore/idling.h"

namespace ptovm {
namespace {

constexpr size_t longestStretch = 16384;
/// The actions of one core before the next has its turn, so that no loop starves the others.
constexpr size_t actionsPerVisit = 64;

bool hasOnlyEvictions(const Machine &machine, llvm::ArrayRef<CoreId> pollers = {}) {
  llvm::SmallVector<Action, 8> pending;
  for (const CoreId core : IdRange(machine.coreCount())) {
    machine.listPending(core, pending);
    if (!pending.empty() || (machine.canIssue(core) && !llvm::is_contained(pollers, core)))
      return false;
  }
  return true;
}

} // namespace

/// Shows one action to the race finder, and notes which evictions would have changed it.
class Position::Watcher final : public Observer {
public:
  Watcher(RaceFinder &races, const RaceFinder::Trial &trial) : races_(races), trial_(trial) {}

  void observe(const Machine &machine, const Event &event) override {
    races_.observe(machine, event, trial_);
    if (const auto *access = std::get_if<event::ScalarAccess>(&event);
        access && access->hit && !llvm::is_contained(use.hits, access->address.line()))
      use.hits.push_back(access->address.line());
    if (const auto *removed = std::get_if<event::LineRemoved>(&event); removed && removed->evicted)
      use.victim = removed->line;
  }

  CacheUse use;

private:
  RaceFinder &races_;
  const RaceFinder::Trial &trial_;
};

Position::Position(Simulation start, const Contention *known, Passage &passage)
    : simulation_(std::move(start)), known_(known) {
  if (known_)
    races_.emplace(simulation_.machine().coreCount());
  settle(passage);
}

Position::CacheUse Position::apply(const Action &action, bool isChoice, Passage &passage) {
  const auto change = [&](Machine &machine, Observers all) { machine.apply(action, all); };
  passage.actions.push_back(action);
  if (isChoice)
    passage.chosen = passage.actions.size();
  if (!races_) {
    simulation_.drive(change);
    return {};
  }

  const Machine &machine = simulation_.machine();
  RaceFinder::Trial trial{*known_, passage.found, action, std::nullopt, isChoice};
  if (action.kind != Action::Kind::Evict)
    trial.site = siteOf(machine, action);
  if (const Checker *checker = simulation_.checker())
    trial.definedness = &checker->definedness();
  Watcher watcher(*races_, trial);
  simulation_.drive(change, {&watcher});
  if (machine.status() != Machine::Status::Running)
    races_->observeEnd(machine, trial);
  return watcher.use;
}

std::optional<Action> Position::findForcedAction(CoreId core) const {
  const Machine &machine = simulation_.machine();
  llvm::SmallVector<Action, 8> actions;
  machine.listPending(core, actions);
  if (machine.canIssue(core))
    actions.push_back(Action::issue(core));
  for (const Action &action : actions)
    if (!known_->isChoice(machine, action))
      return action;
  return std::nullopt;
}

// The turns are not taken, but whatever they would race with must become a choice.
bool Position::rehearse(CoreId core, size_t turns, Passage &passage) const {
  Position ahead = *this;
  Passage rehearsal;
  const Action action = Action::issue(core);
  for (; turns > 0; --turns) {
    ahead.simulation_.drive([&](Machine &machine, Observers) { machine.forgetSpin(core); });
    ahead.apply(action, known_->isChoice(ahead.simulation_.machine(), action), rehearsal);
  }
  passage.found.learn(rehearsal.found);
  return ahead.simulation_.checkerFindingCount() == simulation_.checkerFindingCount();
}

void Position::findIdlers(Passage &passage) {
  idlers_.clear();
  pollers_.clear();
  const Machine &machine = simulation_.machine();
  if (!known_ || resumption_ || !simulation_.isRunning())
    return;
  for (const CoreId core : IdRange(machine.coreCount())) {
    const Idling idling = machine.canIssue(core) ? idlingOf(machine, core) : Idling{};
    if (idling.kind != Idling::Kind::Unknown)
      idlers_.push_back(core);
    if (idling.kind == Idling::Kind::Polling && rehearse(core, idling.turnsToRead, passage))
      pollers_.push_back(core);
  }
}

void Position::parkPollers(Passage &passage) {
  const Machine &machine = simulation_.machine();
  if (pollers_.empty() || !hasOnlyEvictions(machine, pollers_))
    return;
  for (const CoreId core : std::exchange(pollers_, {}))
    while (simulation_.isRunning() && machine.canIssue(core))
      apply(Action::issue(core), true, passage);
  idlers_.clear();
}

void Position::settle(Passage &passage) {
  const Machine &machine = simulation_.machine();
  const size_t limit = passage.actions.size() + longestStretch;
  resumption_.reset();
  for (bool moved = known_ != nullptr; moved && !resumption_;) {
    moved = false;
    for (const CoreId core : IdRange(machine.coreCount()))
      for (size_t taken = 0; taken < actionsPerVisit && simulation_.isRunning() && !resumption_;
           ++taken) {
        const std::optional<Action> action = findForcedAction(core);
        if (!action)
          break;
        moved = true;
        if (passage.actions.size() < limit)
          apply(*action, false, passage);
        else
          resumption_ = action;
      }
  }
  findIdlers(passage);
  parkPollers(passage);
  deadlocked_ = simulation_.isRunning() && hasOnlyEvictions(machine);
  if (deadlocked_ && races_)
    races_->observeEnd(machine, {*known_, passage.found});
}

// A clean line that equals GM would only be filled with the same bytes again.
bool Position::isStale(const Machine &machine, const CacheLine &line) const {
  if (line.dirty || !known_->lines.contains(line.address))
    return false;
  LineBytes bytes;
  machine.memory().read(line.address, bytes);
  return bytes != line.bytes;
}

std::vector<Choice> Position::choices() const {
  if (!simulation_.isRunning())
    return {};
  if (resumption_)
    return {{*resumption_, std::nullopt}};
  const Machine &machine = simulation_.machine();
  std::vector<Choice> choices;
  for (const Action &action : machine.listActions()) {
    const bool polls = llvm::is_contained(pollers_, action.core);
    if (polls && action.kind == Action::Kind::Issue)
      continue;
    if (known_ && action.kind == Action::Kind::Evict) {
      const Core &core = machine.core(action.core);
      const CacheLine &line = *core.cache.find(action.line);
      if (line.dirty ? !known_->lines.contains(line.address)
                     : !((core.spin.parked || polls) && isStale(machine, line)))
        continue;
    }
    choices.push_back({action, std::nullopt});
  }
  return choices;
}

void Position::take(const Choice &choice, Passage &passage) {
  const Machine before = simulation_.machine();
  const DataCache &cache = before.core(choice.action.core).cache;
  if (choice.evictFirst)
    apply(Action::evict(choice.action.core, *choice.evictFirst), true, passage);
  CacheUse use;
  if (!choice.evictFirst || simulation_.machine().isPossible(choice.action))
    use = apply(choice.action, !resumption_, passage);

  if (!choice.evictFirst && choice.action.kind == Action::Kind::Issue) {
    for (const GmAddress hit : use.hits)
      if (const CacheLine *line = cache.find(hit); line && isStale(before, *line))
        passage.variants.push_back({choice.action, hit});
    // A full cache would have kept its victim if any other line had gone first.
    if (use.victim && known_->lines.contains(*use.victim)) {
      bool hasSpare = false; // One line whose eviction does not show stands for all such.
      for (const GmAddress line : cache.sortedAddresses())
        if (known_->lines.contains(line) || !std::exchange(hasSpare, true))
          passage.variants.push_back({choice.action, line});
    }
  }
  settle(passage);
}

Digest Position::digest() const {
  Hasher hasher;
  simulation_.machine().hash(hasher, idlers_);
  hasher.addAll(pollers_);
  if (const Checker *checker = simulation_.checker())
    checker->hash(hasher);
  if (races_)
    races_->hash(hasher);
  // Otherwise a path that the limit on steps has cut could pass for one that goes on.
  hasher.add(simulation_.isRunning());
  return hasher.finish();
}

} // namespace ptovm
