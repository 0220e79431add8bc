// What the search has learnt about where the order of actions matters. Everywhere else one order
// stands for all.
#pragma once

#include "interp/engine/machine.h"

#include <set>

namespace ptovm {

/// The place in the program that an action comes from, which is known before the action is taken.
struct ActionSite {
  CoreId core{};
  CodeIndex instruction{}; ///< For a turn, where it starts.
  Action::Kind kind{};
  uint8_t part = 0; ///< Tells the inner steps of one instruction apart.

  static ActionSite ofCompletion(CoreId core, const PipeOp &op);
  auto operator<=>(const ActionSite &) const = default;
};

/// Of a turn, a landing or a completion that is possible.
ActionSite siteOf(const Machine &machine, const Action &action);

struct Contention {
  /// Their actions are tried in every order.
  std::set<ActionSite> sites;
  /// Lines whose eviction can show.
  std::set<GmAddress> lines;
  /// Cross-core signals from several pipes or modes meet in one counter, or several pipes take
  /// them.
  bool crossSignals = false;

  /// Whether the search must branch before a possible action.
  bool isChoice(const Machine &machine, const Action &action) const;
  /// Returns whether anything was new.
  bool learn(const Contention &other);
};

} // namespace ptovm
