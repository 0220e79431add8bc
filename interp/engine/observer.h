// What the machine tells those who watch it: the checker, the explorer, traces and the REPL.
// Register instructions are silent. An observer cannot steer a run, but one that keeps what it sees
// may stop it with a `limit` fault.
#pragma once

#include "interp/semantics/footprint.h"
#include "interp/state/data_cache.h"
#include "interp/state/pipe_op.h"

#include <variant>

namespace ptovm {

class Machine;

/// The instruction behind an event of the scalar unit.
struct Origin {
  CoreId core{};
  CodeIndex instruction{};
  bool inner = false; ///< An inner step of `tnotify`, `twait`, `syncall` or the like.
};

namespace event {

/// The cores of the launch have their placements and are about to start.
struct LaunchBegan {
  KernelId kernel{};
};

/// Every core has halted and drained.
struct LaunchEnded {
  bool isLast = false;
};

/// The scalar unit begins an instruction that is not a register instruction.
struct Issued {
  Origin origin;
};

/// A scalar access to GM. On a miss it follows the `LineFilled`.
struct ScalarAccess {
  enum class Kind : uint8_t {
    CachedLoad,
    CachedStore,
    Preload,
    BypassLoad,
    BypassStore,
    DroppedStore, ///< A bypass store outside the a2a3 window.
    Atomic,
    PostedAdd,
  };
  Origin origin;
  Kind kind{};
  GmAddress address;
  Scalar value;     ///< Loaded, stored or added; for an atomic, what GM holds afterwards.
  Scalar previous;  ///< What an atomic returned.
  IssueId posted{}; ///< Of a bypass store or an addend.
  bool hit = false; ///< Of a cached access.
};

struct LineFilled {
  Origin origin;
  GmAddress line;
  std::optional<IssueId> fromPosted; ///< The core's own write-back that it copied instead of GM.
};

/// The program, or its exit policy, cleans or drops lines, whether or not they are cached. It comes
/// before the `LineRemoved` events that it causes.
struct CacheCommand {
  Origin origin;
  std::optional<GmAddress> line; ///< Empty for the whole cache.
  bool discards = false;
  bool atExit = false;
};

/// A line really left the cache.
struct LineRemoved {
  Origin origin; ///< For an eviction, where the core stood.
  GmAddress line;
  bool evicted = false;
  bool wasDirty = false;
  std::optional<IssueId> writeBack;
};

struct Landed {
  CoreId core{};
  const PostedWrite &write;
};

/// A `dsb` has waited for its domain.
struct Fenced {
  Origin origin;
  FenceDomain domain{};
};

/// A `pipe_barrier all` has waited for every queue of the core.
struct PipesDrained {
  Origin origin;
};

/// Every pipe operation is enqueued and then completed, even one that never has to wait.
struct Enqueued {
  CoreId core{};
  const PipeOp &op;
};

struct Completed {
  CoreId core{};
  const PipeOp &op;
  const Footprint &footprint; ///< Empty unless it is work.
};

/// The oldest waiting set of each sender has become one signal for each receiver. It follows the
/// `Completed` of the set that made the group whole.
struct CrossSignalled {
  CrossFlag flag; ///< As the senders named it.
  llvm::ArrayRef<CoreId> senders;
  llvm::ArrayRef<CoreId> receivers;
  size_t counter = 0; ///< Which of the receivers' counters.
};

/// An element of a `twait`, a `ttest` or a soft `syncall` compared true. Its load came just before.
/// The instruction as a whole passes with `isLast`, and starts again after a failed element.
struct SignalPassed {
  Origin origin;
  GmAddress address;
  Comparison comparison{};
  int32_t value = 0;
  bool isFirst = false;
  bool isLast = false;
};

/// The core waits in a loop that changes nothing, until something that it reads changes.
struct Parked {
  Origin origin;
};

/// It follows the `CacheCommand` of the exit policy, if that has one.
struct Halted {
  Origin origin;
};

struct Printed {
  CoreId core{};
  llvm::StringRef line;
};

/// A fault or a deadlock has ended the run; `Machine::fault` says which.
struct Stopped {};

} // namespace event

using Event =
    std::variant<event::LaunchBegan, event::LaunchEnded, event::Issued, event::ScalarAccess,
                 event::LineFilled, event::CacheCommand, event::LineRemoved, event::Landed,
                 event::Fenced, event::PipesDrained, event::Enqueued, event::Completed,
                 event::CrossSignalled, event::SignalPassed, event::Parked, event::Halted,
                 event::Printed, event::Stopped>;

class Observer {
public:
  virtual ~Observer() = default;
  /// Called just after the thing has happened. References inside the event die with the call.
  virtual void observe(const Machine &machine, const Event &event) = 0;
};

using Observers = llvm::ArrayRef<Observer *>;

} // namespace ptovm
