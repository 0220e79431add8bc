#include "interp/explore/idling.h"

namespace ptovm {
namespace {

/// Enough for two rounds of a poll with its `dcci` and `dsb`.
constexpr size_t mostTurnsAhead = 12;

struct Deeds final : Observer {
  void observe(const Machine & /*machine*/, const Event &event) override {
    usesPipe |= std::holds_alternative<event::Enqueued>(event);
    if (const auto *access = std::get_if<event::ScalarAccess>(&event))
      accesses.push_back(*access);
  }

  /// Whether the first two accesses are one load, whose result is all that it changes.
  bool loadsAlike() const {
    const event::ScalarAccess &a = accesses[0];
    const event::ScalarAccess &b = accesses[1];
    return a.kind != event::ScalarAccess::Kind::Atomic &&
           a.origin.instruction == b.origin.instruction && a.address == b.address && a.hit == b.hit;
  }

  llvm::SmallVector<event::ScalarAccess, 2> accesses;
  bool usesPipe = false;
};

struct StateAhead {
  Digest digest;
  size_t accesses = 0; ///< On the way to it.
};

} // namespace

Idling idlingOf(const Machine &machine, CoreId core) {
  using enum Idling::Kind;
  // What it waits for next may be its own work, as in every round of a loop.
  if (machine.core(core).queued > 0)
    return {Unknown};
  Machine ahead = machine;
  Deeds deeds;
  llvm::SmallVector<StateAhead, mostTurnsAhead> seen;
  while (seen.size() < mostTurnsAhead) {
    Hasher hasher;
    ahead.core(core).hash(hasher, /*withSpin=*/false);
    const Digest digest = hasher.finish();
    const StateAhead *loop = std::ranges::find(seen, digest, &StateAhead::digest);
    if (loop != seen.end()) {
      if (deeds.accesses.size() - loop->accesses != 1)
        return {Unknown};
      const StateAhead *afterRead = std::ranges::find(seen, size_t{1}, &StateAhead::accesses);
      // If the first read leads where the second does, the two started alike but for its result.
      const bool polls = loop == seen.begin() || (loop == afterRead && deeds.loadsAlike());
      return {polls ? Polling : Leaving, static_cast<size_t>(afterRead - seen.begin())};
    }
    seen.push_back({digest, deeds.accesses.size()});

    ahead.forgetSpin(core);
    ahead.apply(Action::issue(core), {&deeds});
    if (deeds.usesPipe)
      return {Unknown};
    if (ahead.core(core).spin.wrote || ahead.launchNumber() != machine.launchNumber() ||
        !ahead.canIssue(core))
      return {Leaving};
  }
  return {Unknown};
}

} // namespace ptovm
