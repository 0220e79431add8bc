#include "interp/run/waves.h"

#include "interp/engine/residence.h"
#include "interp/run/expectations.h"
#include "interp/schedule/policies.h"
#include "interp/schedule/spinners.h"
#include "isa/support/format.h"

namespace ptovm {
namespace {

/// The blocks of one launch start in order, each as soon as any earlier one of its rank has ended.
class Waves {
public:
  explicit Waves(const Machine &machine)
      : residence_(machine.module(), machine.kernel()), launch_(machine.launchNumber()),
        ranks_(machine.module().ranks) {
    for (const CoreId id : IdRange(machine.coreCount()))
      if (const Core &core = machine.core(id); core.status != Core::Status::Idle)
        ranks_[core.rank].unfinished[core.placement.block].push_back(id);
    for (Rank &rank : ranks_)
      while (rank.started < std::min(residence_.atOnce, residence_.blocks))
        startNextBlock(rank);
  }

  size_t launch() const { return launch_; }
  const Residence &residence() const { return residence_; }

  void wake(const Machine &machine, llvm::ArrayRef<CoreId> cores) {
    for (const CoreId id : cores)
      if (const Core &core = machine.core(id); core.placement.block < ranks_[core.rank].started)
        turns_.push(id);
  }

  std::optional<Action> choose(const Machine &machine, const Spinners &spinners) {
    while (!turns_.empty()) {
      const CoreId id = turns_.pop();
      llvm::SmallVector<Action, 8> pending;
      machine.listPending(id, pending);
      if (!pending.empty())
        return pending.front();
      if (machine.canIssue(id) && !spinners.isStalled(id))
        return Action::issue(id);
      if (const Core &core = machine.core(id);
          core.status == Core::Status::Halted && core.isDrained())
        retire(core);
    }
    return std::nullopt;
  }

  /// A core that is in the way of a block which has yet to start.
  std::optional<CoreId> findBlocker() const {
    for (const Rank &rank : ranks_)
      if (rank.started < residence_.blocks)
        return rank.unfinished.begin()->second.front();
    return std::nullopt;
  }

private:
  struct Rank {
    uint32_t started = 0;
    std::map<uint32_t, llvm::SmallVector<CoreId, 3>> unfinished; ///< By block.
  };

  void startNextBlock(Rank &rank) {
    for (const CoreId id : rank.unfinished[rank.started++])
      turns_.push(id);
  }

  void retire(const Core &core) {
    Rank &rank = ranks_[core.rank];
    const auto block = rank.unfinished.find(core.placement.block);
    if (block == rank.unfinished.end())
      return;
    llvm::erase(block->second, core.id);
    if (!block->second.empty())
      return;
    rank.unfinished.erase(block);
    if (rank.started < residence_.blocks)
      startNextBlock(rank);
  }

  Residence residence_;
  size_t launch_;
  IdVector<RankId, Rank> ranks_;
  CoreQueue turns_;
};

bool mayHangInWaves(const Program &program) {
  const Module &module = program.module();
  if (llvm::none_of(module.launches,
                    [&](KernelId id) { return Residence(module, module.kernels[id]).hasWaves(); }))
    return false;
  for (const CodeIndex index : IdRange(module.code.nextId()))
    if (program.mayReadSignal(index) ||
        module.code[index].has(Trait::TestsSignal | Trait::WaitsForCore))
      return true;
  return false;
}

Diagnostic describeHang(const Machine &machine, const Core &waiter, const Residence &residence) {
  const CodeIndex place = lastFinishedBy(waiter).value_or(waiter.frame.pc);
  Diagnostic finding(Code::DeviceDiffers,
                     formatText("this wait would hang: {}, and those wait for blocks that start "
                                "only as they end",
                                residence.describe()));
  return finding.at(machine.module().code[place].location, {}, machine.actorOf(waiter.id, Pipe::S))
      .withHelp(residence.advice());
}

} // namespace

Diagnostics findHangInWaves(const Simulation &first, const RunHooks &hooks) {
  constexpr uint64_t stepsPerTick = 256;
  if (!first.checker() || first.machine().status() != Machine::Status::Finished ||
      first.isAllowed(Code::DeviceDiffers) || !mayHangInWaves(first.machine().program()))
    return {};
  RunOptions options = first.options();
  options.check = false;
  options.schedule = {};
  Simulation run(first.machine().sharedProgram(), options);
  const Machine &machine = run.machine();
  Spinners spinners(SlowCore::usualPatience);
  Waves waves(machine);
  for (uint64_t step = 1; run.isRunning(); ++step) {
    if (waves.launch() != machine.launchNumber())
      waves = Waves(machine);
    waves.wake(machine, spinners.takeWoken());
    if (const std::optional<Action> action = waves.choose(machine, spinners)) {
      spinners.noteAction(machine, action->core);
      run.drive([&](Machine &whole, Observers all) { whole.apply(*action, all); }, {&spinners});
      waves.wake(machine, machine.affectedCores());
    } else if (!spinners.wakeAll()) {
      const std::optional<CoreId> blocker = waves.findBlocker();
      if (!blocker)
        break;
      Diagnostics hang{describeHang(machine, machine.core(*blocker), waves.residence())};
      markExpectedFindings(machine.module(), hang, false);
      return hang;
    }
    if (step % stepsPerTick == 0 && hooks.tick)
      hooks.tick();
  }
  return {};
}

} // namespace ptovm
