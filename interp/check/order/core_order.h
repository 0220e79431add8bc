// The order inside one core: what its scalar unit and each queued operation come after.
//
// An operation gets its clock in pipe order, whenever it completes. A pipe does not know its own
// past until a barrier, a returning flag or the profile says so: `set_flag` exports the pipe's
// earlier work without learning it. Races inside a pipe therefore need no special case.
#pragma once

#include "interp/check/clock/backlog.h"
#include "interp/check/clock/canon.h"
#include "interp/state/pipe_op.h"

namespace ptovm {

struct QueuedOp {
  IssueId id{};
  Count count = 0;  ///< In its pipe's lane; 0 for an operation that nothing asks about.
  Count issued = 0; ///< The scalar unit's epoch.
  bool holdsPipe = false;
  bool followsWork = false;
  bool readsSignal = false;
  ByteRange followedClaim;
  Clock clock; ///< What it starts after.
};

class CoreOrder {
public:
  explicit CoreOrder(CoreId core);
  /// A set of an earlier program, which orders nothing in this one.
  void inherit(PipeFlag flag) { raisedFlags_.push(flag, {scalar_.core, {}, {}}); }

  // The scalar unit.
  const Clock &scalar() const { return scalar_; }
  /// The scalar clock for keeping, shared until it learns something.
  const std::shared_ptr<const Clock> &snapshot();
  Count now() const { return scalar_.own.epoch(); }
  void beginEpoch() { scalar_.own.raise(Lane::Scalar, now() + 1); }
  void learn(const Knowledge &knowledge);
  void fence(FenceDomain domain);
  void drainPipes();
  /// Everything that the core has done is complete, as at the end of a launch.
  void settle();

  // The pipes. Between `queued` and `complete`, the caller may add to an operation's clock.
  /// `needsStamp` counts an operation of a kind that is not counted otherwise.
  void enqueue(const PipeOp &op, bool isPipeOrdered, bool needsStamp);
  QueuedOp &queued(const PipeOp &op);
  /// `exportsClock` says that work has gained order which later sets must pass on.
  void complete(const PipeOp &op, bool exportsClock);

  void describe(Canon &canon) const;

private:
  struct PipeState {
    Count counted = 0;
    Clock passed;   ///< Of the last operation that held the pipe.
    Clock exported; ///< What completed work gained on its own.
    bool exports = false;
    std::vector<QueuedOp> queue;
    std::vector<std::pair<ByteRange, Clock>> claims; ///< Completed work, by its claim.
  };
  struct MutexRelease {
    uint8_t id = 0;
    Pipe pipe{};
    Clock clock;
  };

  void drain(Pipe which);
  void exchangeFlags(const PipeOp &op, Clock &clock);
  static void passOn(PipeState &pipe, size_t position, const PipeOp &op, bool exportsClock);

  Clock scalar_;
  std::shared_ptr<const Clock> snapshot_;
  std::array<PipeState, pipeCount> pipes_;
  Backlog<PipeFlag, Clock>
      raisedFlags_; ///< It blurs only a flag that is set twice, which is a fault.
  Count awaitedTransfers_ = 0;
  std::vector<MutexRelease> releases_;
};

} // namespace ptovm
