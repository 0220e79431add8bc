// What `twait`, `ttest`, a soft `syncall` and a wait for a cross-core flag that is set on several
// pipes gain: only what every way of passing has in common.
//
// A sender may come later in the run than the wait that it could have satisfied. So a gain is an
// assumption at first, and an access that is ordered only by it is left with the wait as a suspect.
#pragma once

#include "interp/check/order/signal_cell.h"
#include "interp/state/region.h"

namespace ptovm {

class Signals {
public:
  /// What the large transfers that have written a word release. They get no entry in its history.
  using Earlier = llvm::function_ref<Knowledge(const Region &)>;

  explicit Signals(const GlobalMemory &memory)
      : initial_(std::make_shared<const GlobalMemory>(memory)) {}

  void write(const Reporter &reporter, const event::ScalarAccess &access, Stamp landing,
             const Knowledge &release, Earlier earlier);
  /// With `isExact` false, what it adds to a word depends on what the word held.
  void write(const Reporter &reporter, const Access &access, bool isExact, Stamp landing,
             const Knowledge &release, Earlier earlier);
  void land(const Machine &machine, const PostedWrite &write);
  SignalCell::Passage pass(const Machine &machine, const event::SignalPassed &signal,
                           const Clock &clock, Earlier earlier);
  void countSet(const Reporter &reporter, SetCount count, Stamp set, const Knowledge &release);
  /// What a wait gains from knowing that so many of the sets have happened.
  Knowledge passSets(CodeIndex instruction, Stamp wait, SetCount count, int32_t sets,
                     const Clock &clock);
  void noteLooseEnds(LooseEnds &looseEnds) const;
  /// Everything so far is ordered before all that follows.
  void settle(const Machine &machine);

  /// `clock` knows the earlier access of a would-be hazard only by assumption. Returns whether that
  /// still stands; if not, the hazard names the wait.
  bool vouch(const Clock &clock, Hazard &hazard);
  int64_t heldBytes() const;
  void describe(Canon &canon) const;

private:
  using Cells = std::map<GmAddress, Shared<SignalCell>>;

  const SignalCell *find(const SignalId &signal) const;
  SignalCell &edit(const SignalId &signal);
  SignalCell &edit(Cells::value_type &entry);
  SignalCell::Passage passCell(CodeIndex instruction, WaitId wait, const Clock &clock,
                               Condition condition);
  SignalCell &cellAt(GmAddress word, int32_t value, Earlier earlier);
  std::optional<WaitId> refutedWaitOf(const Assumption &assumption, Stamp stamp) const;

  std::shared_ptr<const GlobalMemory> initial_;
  Shared<Cells> cells_;
  Shared<std::vector<GmAddress>> used_; ///< In this launch.
  Shared<std::map<SetCount, Shared<SignalCell>>> setCounts_;
};

} // namespace ptovm
