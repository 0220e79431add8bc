// The whole machine. It is a value: a copy is a snapshot, and shares what neither side changes.
// It makes no choices of its own; every change is an `Action` that a schedule chose.
#pragma once

#include "interp/engine/action.h"
#include "interp/engine/observer.h"
#include "interp/engine/program.h"
#include "interp/engine/release_ledger.h"
#include "interp/engine/write_ledger.h"
#include "interp/state/global_memory.h"
#include "interp/state/legacy.h"
#include "isa/module/phrasebook.h"

#include <map>

namespace ptovm {

/// The register instructions in one turn. Replay tokens depend on it.
inline constexpr uint32_t turnQuantum = 4096;

class Transition;

/// `--trap`: the values that no instruction may make.
struct Traps {
  bool nan = false;
  bool infinity = false;

  bool any() const { return nan || infinity; }
};

class Machine {
public:
  enum class Status : uint8_t { Running, Finished, Faulted };

  struct Options {
    /// Unwritten scratchpad holds garbage drawn from it, instead of zeros.
    std::optional<uint64_t> garbageSeed;
    /// For the REPL: the last launch never ends, so that typed instructions can still run.
    bool staysOpen = false;
    /// Of the language in which findings give their help. Without one, they give it in words.
    const Spelling *spelling = nullptr;
    Traps traps;
    /// Under `--sync auto`, a cross-core set waits in its queue until it is told to complete.
    bool queuesCrossSets = false;
    /// Tiles get no values. Transfers still have footprints, and other work has none.
    bool skipsValues = false;
  };

  Machine(std::shared_ptr<const Program> program, Options options);

  const Program &program() const { return *program_; }
  const std::shared_ptr<const Program> &sharedProgram() const { return program_; }
  const Module &module() const { return program_->module(); }
  Phrasebook phrasebook() const { return {module(), options_.spelling}; }
  const GlobalMemory &memory() const { return memory_; }
  /// For loading inputs before `start`.
  GlobalMemory &memory() { return memory_; }

  CoreId coreCount() const { return cores_.nextId(); }
  const Core &core(CoreId id) const { return *cores_[id]; }
  /// Null if no launch of the program uses such a core.
  const Core *findCore(RankId rank, CoreKind kind, uint32_t number) const;
  /// Its bytes may be looked at only through this, or after `awaitScratchpads`.
  llvm::ArrayRef<std::byte> scratchBytes(Buffer scratchpad) const;
  void awaitScratchpads(CoreId id) const;
  Actor actorOf(CoreId id, Pipe pipe) const;

  Status status() const { return status_; }
  /// What stopped the run, if it is `Faulted`.
  const Diagnostic &fault() const { return *fault_; }
  size_t launchNumber() const { return launch_; }
  KernelId kernelId() const { return module().launches[launch_]; }
  const Kernel &kernel() const { return module().kernels[kernelId()]; }
  uint64_t instructionCount() const { return instructions_; }
  /// The steps that SYNC rows have added to instructions.
  uint64_t libraryStepCount() const { return librarySteps_; }

  /// Instructions and their inner steps: what `--max-steps` limits.
  uint64_t stepCount() const { return instructions_ + innerSteps_; }
  /// Of all completed entries of queues: what `--limit work` limits.
  uint64_t effort() const { return effort_; }

  /// Before `start`: the cores begin as earlier programs have left them.
  void inherit(const DeviceLegacy &legacy);
  /// Notes how this program leaves its cores for the next.
  void bequeath(DeviceLegacy &legacy) const;
  /// Begins the first launch.
  void start(Observers observers);

  // What may happen next.
  bool canIssue(CoreId id) const;
  /// Appends the core's landings and pipe completions that are possible now, oldest first.
  void listPending(CoreId id, llvm::SmallVectorImpl<Action> &actions) const;
  /// Every possible action, in a fixed order. If all are evictions, the machine is deadlocked.
  std::vector<Action> listActions() const;
  bool isPossible(const Action &action) const;
  /// The place of a landing or a completion among all that any core has issued.
  uint64_t ageOf(const Action &action) const;

  /// Does a possible action. A launch that is over ends, and the next begins, within the call.
  void apply(const Action &action, Observers observers);
  /// Runs a piece of a turn that has `spent` some of its quantum: at most `budget` register
  /// instructions, and then, only if budget is left, one other step. Returns whether the turn is
  /// over. The pieces of a turn, however it is cut, add up to exactly what `apply` does.
  bool issue(CoreId id, uint32_t spent, uint32_t budget, Observers observers);
  /// The cores whose possible actions the last call may have changed, its own included.
  llvm::ArrayRef<CoreId> affectedCores() const { return affected_; }

  /// Ends the run with a fault.
  void stop(Diagnostic fault, Observers observers);
  /// Ends the run as a deadlock. For a schedule that finds nothing but evictions to choose.
  void declareDeadlock(Observers observers);

  /// For skipping the rounds of a loop. `registers` has a value for each slot.
  void setRegisters(CoreId id, llvm::ArrayRef<uint64_t> registers);
  /// For looking ahead: a core that is not parked starts its search for a loop afresh.
  void forgetSpin(CoreId id) { cores_[id].edit().spin = {}; }

  // For the REPL.
  /// Switches to a program whose module only appends to this one's.
  void extend(std::shared_ptr<const Program> program);
  /// Sends a core that is between instructions, or has halted, to `pc`.
  void redirect(CoreId id, CodeIndex pc, Core::Status status);

  /// Lets a launch that `staysOpen` end, now if every core has halted and drained.
  void close(Observers observers);

  /// Equal for states with the same futures. The spin detectors of `idlers` are left out.
  void hash(Hasher &hasher, llvm::ArrayRef<CoreId> idlers = {}) const;

private:
  friend class Transition;

  struct Ledgers {
    ReleaseLedger releases;
    WriteLedger writes;
  };

  void openOrCloseLedgers(Observers observers);
  void beginLaunch(Observers observers);
  void place(Core &core) const;
  void endFinishedLaunches(Observers observers);
  void announce(const Event &event, Observers observers) const;
  /// Runs `change` on one core, and turns a `Fault` into the end of the run.
  void transit(CoreId id, Observers observers, llvm::function_ref<void(Transition &)> change);

  std::shared_ptr<const Program> program_;
  Options options_;
  GlobalMemory memory_;
  IdVector<CoreId, Shared<Core>> cores_;
  std::array<uint32_t, 3> coresOfKind_{}; ///< On each rank.

  Status status_ = Status::Running;
  std::shared_ptr<const Diagnostic> fault_;
  size_t launch_ = 0;
  uint32_t busyCores_ = 0; ///< Those of the launch that have not halted and drained.
  uint64_t instructions_ = 0;
  uint64_t innerSteps_ = 0;
  uint64_t librarySteps_ = 0;
  uint64_t effort_ = 0;
  uint64_t nextAge_ = 0;
  /// The parked cores, under each line of GM that they watch.
  std::multimap<GmAddress, CoreId> watchers_;
  llvm::SmallVector<CoreId, 4> affected_;
  std::optional<Shared<Ledgers>> ledgers_; ///< Only while an observer wants dependencies.
};

} // namespace ptovm
