// The checker's state, and where each event of the machine goes.
//
// Order (`CoreOrder`, `UnitFlagOrder`, `CrossFlagOrder`, `FlagOrigins`, `Signals`) gives every
// access a clock. `Shadow` finds the earlier accesses that it meets, `Judge` names the missing
// step, and `Reporter` words it. Every part shares its state with its copies until one of them
// changes it.
#pragma once

#include "interp/check/checker.h"
#include "interp/check/core_order.h"
#include "interp/check/cross_flags.h"
#include "interp/check/cross_rivals.h"
#include "interp/check/definedness.h"
#include "interp/check/flag_audit.h"
#include "interp/check/flag_origins.h"
#include "interp/check/flag_reads.h"
#include "interp/check/shadow.h"
#include "interp/check/unit_flags.h"

namespace ptovm {

class RunChecker final : public Checker {
public:
  explicit RunChecker(const Machine &machine);

  std::unique_ptr<Checker> clone() const override { return std::make_unique<RunChecker>(*this); }
  const Diagnostics &findings() const override { return findings_.all(); }
  void hash(Hasher &hasher) const override;
  void observe(const Machine &machine, const Event &event) override;

private:
  struct FlagRead {
    Touch touch;
    GmAddress address;
    bool hitAgain = false; ///< It found the copy that an earlier flag read had used.
  };
  struct CoreState {
    explicit CoreState(CoreId core) : order(core) {}

    CoreOrder order;
    FlagAudit audit;
    UnitFlagOrder units;
    std::vector<event::SignalPassed> passed; ///< The elements of the current wait so far.
    std::optional<FlagRead> lastFlagRead;
  };

  /// Answers the questions that need only the text of the program.
  void survey(const Module &module);

  // run_checker.cpp: launches, pipes and flags.
  void on(const Reporter &reporter, const event::LaunchEnded &event);
  void on(const Reporter &reporter, const event::Stopped &event);
  void on(const Reporter &reporter, const event::Issued &event);
  void on(const Reporter &reporter, const event::Fenced &event);
  void on(const Reporter &reporter, const event::PipesDrained &event);
  void on(const Reporter &reporter, const event::Enqueued &event);
  void on(const Reporter &reporter, const event::Completed &event);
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
  void on(const Reporter &reporter, const event::SignalPassed &event);
  void on(const Reporter &reporter, const event::Parked &event);
  void readFlag(const Reporter &reporter, const event::ScalarAccess &event, Touch touch);
  void writeFlag(const Reporter &reporter, const event::ScalarAccess &event, Touch touch);
  void acquire(const FlagRead &read, const Knowledge &gain);

  template <typename Ignored>
  void on(const Reporter & /*reporter*/, const Ignored & /*event*/) {}

  std::shared_ptr<const FlagReads> flagReads_;
  std::shared_ptr<const CrossRivals> rivals_;
  IdVector<CoreId, Shared<CoreState>> cores_;
  CrossFlagOrder crossFlags_;
  FlagOrigins origins_;
  Signals signals_;
  Shadow shadow_;
  Definedness definedness_;
  SyncTrail trail_;
  Findings findings_;
};

} // namespace ptovm
