#include "interp/run/watchdog.h"

#include "interp/engine/operands.h"
#include "isa/analysis/dataflow.h"

namespace ptovm {
namespace {

constexpr unsigned steadyRounds = 4;
/// Skipping stops this many rounds short, so that the program itself makes the comparison.
constexpr int64_t spareRounds = 2;
constexpr int64_t mostSkippedRounds = int64_t{1} << 32;
constexpr uint64_t mostActionsAlone = uint64_t{1} << 20;
/// A core that does so much without coming back to its poll has left it.
constexpr uint64_t mostActionsInRound = 4096;

/// Cuts what one core does into rounds, each from one read of the polled word to the next.
class PollRounds final : public Observer {
public:
  struct Round {
    std::vector<uint64_t> gains;    ///< Of each register.
    std::vector<GmAddress> touched; ///< By its signal reads and its stores.
    bool loadsData = false;
    uint64_t steps = 0;

    bool operator==(const Round &) const = default;
  };

  explicit PollRounds(CodeIndex poll) : poll_(poll) {}

  void observe(const Machine &machine, const Event &event) override;
  /// The round, if the last few were all like it and could be left out but for their counters.
  const Round *takeSteadyRound() {
    return alike_ >= steadyRounds && !last_.loadsData ? (alike_ = 0, &last_) : nullptr;
  }

  uint64_t tries = 0;

private:
  CodeIndex poll_;
  std::optional<GmAddress> word_;
  std::vector<uint64_t> registers_; ///< At the start of the current round.
  uint64_t stepsBefore_ = 0;
  Round current_;
  Round last_;
  unsigned alike_ = 0;
};

void PollRounds::observe(const Machine &machine, const Event &event) {
  const auto *issued = std::get_if<event::Issued>(&event);
  if (!issued)
    return;
  const CodeIndex index = issued->origin.instruction;
  const Instruction &instruction = machine.module().code[index];
  if (!isLoad(instruction) && !isStore(instruction))
    return;
  const Core &core = machine.core(issued->origin.core);
  const TensorRef *place = tensorOperandOf(instruction);
  const GmAddress address =
      place ? OperandReader(machine.program(), machine.memory(), core).address(*place)
            : GmAddress();
  if (index != poll_ || address != word_.value_or(address)) {
    current_.loadsData |= isScalarLoad(instruction) && !machine.program().mayReadSignal(index);
    current_.touched.push_back(address);
    return;
  }

  ++tries;
  current_.gains = core.frame.registers;
  for (auto [gain, before] : llvm::zip(current_.gains, registers_))
    gain -= before;
  current_.steps = machine.stepCount() - std::exchange(stepsBefore_, machine.stepCount());
  alike_ = current_ == last_ ? alike_ + 1 : 0;
  last_ = std::exchange(current_, {});
  registers_ = core.frame.registers;
  word_ = address;
}

/// Until a counter first meets any register or constant, less the rounds that must really run.
int64_t roundsToSkip(llvm::ArrayRef<uint64_t> registers, llvm::ArrayRef<uint64_t> gains) {
  std::optional<int64_t> nearest;
  for (const auto [counter, gain] : llvm::zip(registers, gains)) {
    if (gain == 0)
      continue;
    for (const auto [bound, boundGain] : llvm::zip(registers, gains)) {
      const double rounds = static_cast<double>(static_cast<int64_t>(bound - counter)) /
                            static_cast<double>(static_cast<int64_t>(gain));
      if (boundGain == 0 && rounds >= 0 && rounds <= mostSkippedRounds)
        nearest = std::min(nearest.value_or(INT64_MAX), static_cast<int64_t>(rounds));
    }
  }
  return std::max<int64_t>(nearest.value_or(0) - spareRounds, 0);
}

} // namespace

std::optional<GivingUp> pollUntilItGivesUp(Simulation &run, CoreId core, CodeIndex poll) {
  PollRounds rounds(poll);
  GivingUp skipped;
  const uint64_t stepsBefore = run.machine().stepCount();
  uint64_t lastTryAt = 0;
  for (uint64_t action = 0; action < mostActionsAlone; ++action) {
    llvm::SmallVector<Action, 8> possible;
    run.machine().listPending(core, possible);
    if (run.machine().canIssue(core))
      possible.push_back(Action::issue(core));
    if (possible.empty() || !run.isRunning() || action - lastTryAt > mostActionsInRound ||
        hasError(run.checker()->findings()))
      return GivingUp{skipped.tries + rounds.tries,
                      skipped.steps + run.machine().stepCount() - stepsBefore};
    const uint64_t triesBefore = rounds.tries;
    run.drive([&](Machine &machine, Observers all) { machine.apply(possible.front(), all); },
              {&rounds});
    lastTryAt = rounds.tries == triesBefore ? lastTryAt : action;

    const PollRounds::Round *round = rounds.takeSteadyRound();
    if (!round)
      continue;
    std::vector<uint64_t> registers = run.machine().core(core).frame.registers;
    const auto count = static_cast<uint64_t>(roundsToSkip(registers, round->gains));
    for (auto [value, gain] : llvm::zip(registers, round->gains))
      value += gain * count;
    run.drive([&](Machine &machine, Observers) { machine.setRegisters(core, registers); });
    skipped = {skipped.tries + count, skipped.steps + count * round->steps};
  }
  return std::nullopt;
}

} // namespace ptovm
