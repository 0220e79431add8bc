// What the machine tells those who watch it: the checker, the explorer, traces and the REPL.
// Register instructions are silent. An observer cannot steer a run, but one that keeps what it sees
// may stop it with a `limit` fault.
//
// While an observer `wantsDependencies`, events also name what a step waited for on other pipes and
// cores. The order inside a pipe is not named, and neither is a wait for room in a queue. The
// checker and the explorer must not use these names: they test the machine by their own rules.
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

/// A pipe operation among those of all cores.
struct OpName {
  CoreId core{};
  IssueId id{};

  auto operator<=>(const OpName &) const = default;
};

/// Numbers the scalar writes of all cores.
enum class WriteId : uint64_t {};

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

/// The instruction that is being issued breaks a device rule. The run goes on.
struct Complained {
  Origin origin;
  const Complaint &complaint;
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
  std::optional<WriteId> write; ///< The name by which its readers know it.
  /// The writes of other cores that make up what it read, unless an earlier event of its core has
  /// named them. The loads of a wait leave this to `SignalPassed`.
  llvm::ArrayRef<WriteId> sources;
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
  Scalar previous{}; ///< What an addend was added to.
};

/// A `dsb` has waited for its domain.
struct Fenced {
  Origin origin;
  FenceDomain domain{};
};

/// A `pipe_barrier all` has waited for every queue of the core.
struct PipesDrained {
  Origin origin;
  /// The last operation of each pipe since the previous drain, and the last that `waitsAside`.
  llvm::ArrayRef<OpName> releasedBy;
};

/// Every pipe operation is enqueued and then completed, even one that never has to wait.
struct Enqueued {
  CoreId core{};
  const PipeOp &op;
};

/// If the operation `holdsScalar`, this is what releases the scalar unit.
struct Completed {
  CoreId core{};
  const PipeOp &op;
  const Footprint &footprint; ///< Empty unless it is work.
  /// The sets that a wait took, the releases of a mutex, or the work that flipped its unit flags.
  llvm::ArrayRef<OpName> releasedBy;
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
  /// As `ScalarAccess::sources`, without the newest writes if it would have passed before them.
  llvm::ArrayRef<WriteId> releasedBy;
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
    std::variant<event::LaunchBegan, event::LaunchEnded, event::Issued, event::Complained,
                 event::ScalarAccess, event::LineFilled, event::CacheCommand, event::LineRemoved,
                 event::Landed, event::Fenced, event::PipesDrained, event::Enqueued,
                 event::Completed, event::CrossSignalled, event::SignalPassed, event::Parked,
                 event::Halted, event::Printed, event::Stopped>;

class Observer {
public:
  virtual ~Observer() = default;
  /// Called just after the thing has happened. References inside the event die with the call.
  virtual void observe(const Machine &machine, const Event &event) = 0;
  /// Naming dependencies takes time and memory. It begins only with the first action of a run, and
  /// ends for good once none of the observers wants it.
  virtual bool wantsDependencies() const { return false; }
  /// Whether footprints are to have their `values`, which takes a copy of every operand.
  virtual bool wantsValues() const { return false; }
};

using Observers = llvm::ArrayRef<Observer *>;

} // namespace ptovm
