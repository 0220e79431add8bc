#pragma once

#include "interp/state/address.h"

namespace ptovm {

/// One thing that the hardware may do next. A schedule is a sequence of these.
struct Action {
  enum class Kind : uint8_t {
    /// The core's turn: register instructions, up to a quantum, then one step of any other kind.
    Issue,
    Complete, ///< A queued pipe operation.
    Land,     ///< A posted write.
    Evict,    ///< A cache line.
  };

  Kind kind = Kind::Issue;
  CoreId core{};
  IssueId id{};   ///< For `Complete` and `Land`.
  GmAddress line; ///< For `Evict`.

  static Action issue(CoreId core) { return {Kind::Issue, core, {}, {}}; }
  static Action complete(CoreId core, IssueId id) { return {Kind::Complete, core, id, {}}; }
  static Action land(CoreId core, IssueId id) { return {Kind::Land, core, id, {}}; }
  static Action evict(CoreId core, GmAddress line) { return {Kind::Evict, core, {}, line}; }

  auto operator<=>(const Action &) const = default;
};

} // namespace ptovm
