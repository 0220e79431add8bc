// The checker's state, and where each event of the machine goes.
//
// Order (`CoreOrder`, `UnitFlagOrder`, `CrossFlagOrder`, `WriteOrigins`, `Signals`) gives every
// access a clock. `Shadow` finds the earlier accesses that it meets, `Judge` names the missing
// step, and `Reporter` words it. Every part shares its state with its copies until one of them
// changes it.
#pragma once

#include "interp/check/checker.h"
#include "interp/check/memory/definedness.h"
#include "interp/check/memory/packings.h"
#include "interp/check/memory/shadow.h"
#include "interp/check/memory/signal_tensors.h"
#include "interp/check/memory/stale_padding.h"
#include "interp/check/memory/tile_clobbers.h"
#include "interp/check/memory/write_origins.h"
#include "interp/check/order/core_order.h"
#include "interp/check/order/cross_flags.h"
#include "interp/check/order/cross_rivals.h"
#include "interp/check/order/flag_audit.h"
#include "interp/check/order/unit_flags.h"

namespace ptovm {

class RunChecker final : public Checker {
public:
  RunChecker(const Machine &machine, std::optional<CoreId> slowCore);

  std::unique_ptr<Checker> clone() const override { return std::make_unique<RunChecker>(*this); }
  const Diagnostics &findings() const override { return findings_.all(); }
  const Definedness &definedness() const override { return definedness_; }
  Definedness &definedness() override { return definedness_; }
  const LooseEnds &looseEnds() const override { return looseEnds_; }
  int64_t heldBytes() const override;
  void hash(Hasher &hasher) const override;
  void observe(const Machine &machine, const Event &event) override;

private:
  struct SignalRead {
    Touch touch;
    GmAddress address;
    bool hitAgain = false; ///< It found the copy that an earlier signal read had used.
  };
  struct CoreState {
    explicit CoreState(CoreId core) : order(core) {}

    CoreOrder order;
    FlagAudit audit;
    UnitFlagOrder units;
    std::vector<event::SignalPassed> passed; ///< The elements of the current wait so far.
    /// The latest few since the core last did other work, one for each word, oldest first.
    llvm::SmallVector<SignalRead, 1> signalReads;
    /// Of polls that hit an old copy. They are no fault if the loop goes on to a fresh one.
    std::vector<Hazard> staleLooks;
    /// The epoch of its last posted signal write, unless it has written or cleaned anything since.
    std::optional<Count> quietSince;
  };

  /// The flags that earlier programs have left raised.
  void inherit(const Core &core);
  /// Answers the questions that need only the text of the program.
  void survey(const Program &program);
  Judge::Context contextOf(const Reporter &reporter) {
    return {reporter, signals_, looseEnds_, earlierLaunches_, blame_ ? &*blame_ : nullptr};
  }

  // run_checker.cpp: launches, pipes and flags.
  void on(const Reporter &reporter, const event::LaunchEnded &event);
  void on(const Reporter &reporter, const event::Stopped &event);
  void on(const Reporter &reporter, const event::Issued &event);
  void on(const Reporter &reporter, const event::Fenced &event);
  void on(const Reporter &reporter, const event::PipesDrained &event);
  void on(const Reporter &reporter, const event::Enqueued &event);
  void on(const Reporter &reporter, const event::Completed &event);
  static void on(const Reporter &reporter, const event::Complained &event);
  void on(const Reporter &reporter, const event::CrossSignalled &event);
  /// Returns whether the work gained order of its own.
  bool checkWork(const Reporter &reporter, const event::Completed &event, QueuedOp &queued);
  void checkAccess(const Reporter &reporter, const PipeOp &op, const QueuedOp &queued,
                   const Access &access, Touch::Role role);
  void learnAfterRivals(CoreId core);
  void noteRelease(const Clock &clock, CodeIndex instruction, bool showsDrain);

  // scalar_events.cpp: the scalar unit's use of GM.
  void on(const Reporter &reporter, const event::ScalarAccess &event);
  void on(const Reporter &reporter, const event::LineFilled &event);
  void on(const Reporter &reporter, const event::CacheCommand &event);
  void on(const Reporter &reporter, const event::LineRemoved &event);
  void on(const Reporter &reporter, const event::Landed &event);
  void writeSignal(const Reporter &reporter, const event::ScalarAccess &event, Touch touch);

  // signal_events.cpp: polls and waits on memory.
  void on(const Reporter &reporter, const event::SignalPassed &event);
  void on(const Reporter &reporter, const event::Parked &event);
  void on(const Reporter &reporter, const event::Halted &event);
  /// Whether the instruction at which the core stands is a signal read, which it then notes.
  bool beginsSignalRead(const Machine &machine, CoreId core);
  void noteWait(const Machine &machine, CoreId core, Buffer buffer, ByteRange bytes);
  void readSignal(const Reporter &reporter, const event::ScalarAccess &event, Touch touch);
  void judgeSignalRead(const Reporter &reporter, const SignalRead &read, bool isPoll);
  void acquire(const SignalRead &read, const Knowledge &gain);
  /// The core has gone on with what its signal reads gave it.
  void leaveWait(const Reporter &reporter, CoreId core);
  void reportStuckPoll(const Reporter &reporter, SignalRead &read);
  /// Beside a deadlock, says what a core that polls is missing.
  void explainEndlessPoll(const Reporter &reporter, CoreId core);

  template <typename Ignored>
  void on(const Reporter & /*reporter*/, const Ignored & /*event*/) {}

  std::shared_ptr<const SignalTensors> signalTensors_;
  std::shared_ptr<const CrossRivals> rivals_;
  IdVector<CoreId, Shared<CoreState>> cores_;
  ClockTree earlierLaunches_;
  CrossFlagOrder crossFlags_;
  WriteOrigins origins_;
  Signals signals_;
  Shadow shadow_;
  Definedness definedness_;
  TileClobbers clobbers_;
  Packings packings_;
  StalePadding padding_;
  SyncTrail trail_;
  LooseEnds looseEnds_;
  std::optional<WaitBlame> blame_;
  Findings findings_;
};

} // namespace ptovm
