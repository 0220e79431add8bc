// A point in the search: a run that has gone as far as it can without making a choice that matters.
#pragma once

#include "interp/explore/race_finder.h"
#include "interp/run/simulation.h"

namespace ptovm {

/// A way out of a position. Evicting a clean line shows only when the line is next used, so it is
/// tried only together with that use.
struct Choice {
  Action action;
  std::optional<GmAddress> evictFirst;
};

/// What happened on the way from one position to the next.
struct Passage {
  Contention found;
  std::vector<Choice> variants; ///< Of the choice, with an eviction that would have changed it.
  std::vector<Action> actions;
  size_t chosen = 0; ///< How many of `actions` lead up to the last choice.
};

/// A copy is a snapshot.
class Position {
public:
  /// Without `known`, nothing is reduced: every action is a choice.
  Position(Simulation start, const Contention *known, Passage &passage);

  const Simulation &simulation() const { return simulation_; }
  /// Whether the machine runs, but only an eviction could let it go on.
  bool isDeadlocked() const { return deadlocked_; }
  std::vector<Choice> choices() const;
  Digest digest() const;

  void take(const Choice &choice, Passage &passage);

private:
  class Watcher;
  struct CacheUse {
    llvm::SmallVector<GmAddress, 1> hits; ///< A gather or a scatter may use several lines.
    std::optional<GmAddress> victim;      ///< Of a full cache.
  };

  CacheUse apply(const Action &action, bool isChoice, Passage &passage);
  std::optional<Action> findForcedAction(CoreId core) const;
  void settle(Passage &passage);
  /// Returns false if the turns would bring a finding, and so must be taken.
  bool rehearse(CoreId core, size_t turns, Passage &passage) const;
  void findIdlers(Passage &passage);
  /// Lets the pollers go round until they park, if nothing else can happen.
  void parkPollers(Passage &passage);
  bool isStale(const Machine &machine, const CacheLine &line) const;

  Simulation simulation_;
  const Contention *known_;
  std::optional<RaceFinder> races_;
  llvm::SmallVector<CoreId, 4> idlers_;  ///< Their spin detectors do not matter.
  llvm::SmallVector<CoreId, 4> pollers_; ///< Those of them whose turns would get nowhere.
  bool deadlocked_ = false;
  /// Set when a long stretch without choices was cut, so that an endless loop meets a known state.
  std::optional<Action> resumption_;
};

} // namespace ptovm
