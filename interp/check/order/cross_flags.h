// The order that cross-core flags carry, and the discipline of their counters.
#pragma once

#include "interp/check/clock/backlog.h"
#include "interp/check/clock/canon.h"
#include "interp/check/order/signals.h"
#include "interp/check/report/findings.h"

namespace ptovm {

class CrossFlagOrder {
public:
  explicit CrossFlagOrder(CoreId coreCount) : cores_(indexOf(coreCount)) {}

  /// The signals and the lone sets that earlier programs have left on a core. They order nothing.
  void inherit(const Core &core);
  void set(const PipeOp &op, const Clock &clock) { arrive(op, clock); }
  /// A set that one of another pipe may overtake. `clock` includes its `stamp`.
  void setAmongRivals(const Reporter &reporter, Signals &signals, const PipeOp &op, Stamp stamp,
                      const Clock &clock);
  /// Of a set or a wait. A FIFO or a `syncall` that shares its id with others pairs by chance.
  void noteUser(const Module &module, LooseEnds &looseEnds, CoreId core, const PipeOp &op);
  void signal(const Reporter &reporter, LooseEnds &looseEnds, const event::CrossSignalled &event);
  /// Takes the oldest signal, and returns what the wait gains whichever signal it had taken. One
  /// with rivals is sure only of as many signals as there are waits before it, and one more.
  Knowledge wait(const Reporter &reporter, Signals &signals, const PipeOp &op, Stamp stamp,
                 const Clock &clock, bool hasRivals);
  /// What follows from being after several rival waits, though none of them gained it. `position`
  /// is the place of the asking operation in its lane.
  std::optional<Knowledge> gainAfterRivals(const Clock &clock, Stamp position) const;
  void reportLeftovers(const Machine &machine, Findings &findings) const;
  void describe(Canon &canon) const;

private:
  /// A sender has set the flag so many times, in no fixed order.
  struct Tally {
    SetCount count;
    int32_t sets = 0;
  };
  /// A set that waits for those of its partners.
  struct Arrival {
    Party setter;
    Clock clock;
    std::optional<Tally> tally;
    bool isInherited = false; ///< Its `setter` has no instruction.

    void join(const Arrival &older) { clock.join(older.clock); }
  };
  struct Signal {
    CrossFlag flag;
    Party setter;
    Knowledge knowledge; ///< Of the sets that made it in this run.
    Knowledge sure;      ///< Of the senders that have no tally.
    llvm::SmallVector<Tally, 0> tallies;

    void join(const Signal &older) {
      knowledge.join(older.knowledge);
      sure.join(older.knowledge);
    }
  };
  struct RivalWait {
    Stamp stamp;
    Signal taken;
    bool isOvertaking = false; ///< It was not ordered after all those before it.
  };
  struct Counter {
    size_t index = 0;
    Backlog<std::monostate, Signal> signals; ///< Of any mode, as they share the counter.
    uint32_t inherited = 0;    ///< Signals of earlier programs, which come before those.
    bool hasInherited = false; ///< If only at the start.
    /// The latest waits, which no signal is known to follow yet. Each could still be counted.
    llvm::SmallVector<Stamp, 2> waits;
    std::vector<RivalWait> rivals; ///< The latest few, oldest first.
    CoreClock pastRivals;          ///< Those that count as past for every later wait.
    std::optional<std::pair<CrossMode, CoreId>> lastSender;

    size_t rivalsBefore(const Clock &clock, Stamp position) const;
  };
  struct Use {
    enum class User : uint8_t { Program, Fifo, SyncAll };
    size_t counter = 0;
    PipeOp::Kind kind{};
    Pipe pipe{};
    User user{};
    bool operator==(const Use &) const = default;
  };
  struct CoreFlags {
    std::vector<Use> uses;
    Backlog<CrossFlag, Arrival> arrivals;
    std::vector<Counter> counters;
    std::vector<Tally> tallies;
    bool hasOvertaken = false; ///< Some rival wait has.

    Counter &counter(size_t index);
  };

  Arrival &arrive(const PipeOp &op, const Clock &clock);

  IdVector<CoreId, Shared<CoreFlags>> cores_;
};

} // namespace ptovm
