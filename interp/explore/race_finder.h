// Tests, along one run, the search's belief that only the known sites need every order. Where two
// actions that do not commute could have come in either order, it names their sites.
#pragma once

#include "interp/explore/causality.h"
#include "interp/explore/contention.h"

namespace ptovm {

class Definedness;

class RaceFinder {
public:
  /// One action of the run.
  struct Trial {
    const Contention &known;
    Contention &found; ///< Gains what `known` lacks.
    Action action;
    std::optional<ActionSite> site; ///< Empty for an eviction.
    bool isChoice = false;
    const Definedness *definedness = nullptr; ///< The checker's, which sees each event first.
  };

  explicit RaceFinder(CoreId coreCount) : causality_(coreCount) {}

  void observe(const Machine &machine, const Event &event, const Trial &trial);
  /// The trial's action ended the run, or left it deadlocked.
  void observeEnd(const Machine &machine, const Trial &trial) const;

  void hash(Hasher &hasher) const;

private:
  struct Touch {
    Region region;
    bool writes = false;
    bool cached = false;      ///< A fill, a hit or a write-back. Those of one cache commute.
    bool claimed = false;     ///< Its pipe keeps it in order with later work that follows claims.
    bool onlyDefines = false; ///< The issue of the first store to a word, which lands later.
    ActionSite site;
    StreamStamp stamp;
    size_t launch = 0;
    int64_t begin = 0; ///< Of the region's bounds.

    /// The only write that a turn makes itself is an atomic's, which reads too.
    bool reads() const { return !writes || (site.kind == Action::Kind::Issue && !onlyDefines); }
  };

  struct History {
    std::vector<Touch> touches; ///< Sorted by `begin`.
    int64_t longest = 0;
  };

  void firstWrite(const event::ScalarAccess &store, const Trial &trial);
  void scalarAccess(const event::ScalarAccess &access, const Trial &trial);
  void landing(const event::Landed &landed, const Trial &trial);
  void completion(const event::Completed &done, const Trial &trial);
  void lineRemoval(const event::LineRemoved &removed, const Trial &trial);
  void enqueueing(const event::Enqueued &enqueued, const Trial &trial);
  void useCounter(CoreId core, size_t role, size_t user, const Trial &trial);

  static void blame(Buffer buffer, const Touch &racer, const Trial &trial);
  /// Looks for earlier touches that race with it, then adds it to the history.
  void record(Buffer buffer, Touch touch, const Moment &moment, const Trial &trial,
              bool followsClaims = false);

  Causality causality_;
  std::map<Buffer, Shared<History>> histories_;
  /// The first pipe or mode that used a cross-core counter in each role.
  Shared<std::map<std::pair<CoreId, size_t>, size_t>> counterUsers_;
};

} // namespace ptovm
