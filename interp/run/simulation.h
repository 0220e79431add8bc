// One run: a machine, its schedule and its checker. A copy is a snapshot of all three.
#pragma once

#include "interp/check/checker.h"
#include "interp/engine/crew/host_threads.h"
#include "interp/run/view_watch.h"
#include "interp/run/write_watch.h"
#include "interp/schedule/schedule.h"

#include <atomic>
#include <functional>

namespace ptovm {

struct RunOptions {
  ScheduleSpec schedule;
  bool isReplay = false; ///< The verdict is about this schedule alone.
  std::vector<TensorInput> inputs;
  /// They come from `aclrtMalloc`: views need not match them, and a load may run past their ends.
  bool inputsAreAllocations = false;
  DeviceLegacy legacy; ///< Of earlier programs on the same device.
  bool check = true;
  bool strict = false; ///< Warnings are errors.
  std::vector<Code> allowed;
  Traps traps;
  uint64_t maxSteps = 1'000'000'000;
  uint64_t maxEffort = 60'000'000'000; ///< As `Machine::effort` counts it.
  int64_t maxMemoryBytes = INT64_MAX;
  HostThreads threads;
  bool staysOpen = false;       ///< As in `Machine::Options`.
  Diagnostics assemblyWarnings; ///< They are findings of every run.
  std::vector<TensorResult> results;
  /// Files that tensors will be compared with. They have no source: only their shapes count.
  std::vector<TensorInput> comparedShapes;
  RunAssumptions assumed;             ///< Before the run, by `assumptionsOfLaunch`.
  const Spelling *spelling = nullptr; ///< As in `Machine::Options`.
  /// Once it is true, the next step of any run with these options throws `Cancelled`.
  const std::atomic<bool> *cancel = nullptr;

  /// Whether the machine is within the limits on steps and on work.
  bool allowsMore(const Machine &machine) const {
    return machine.stepCount() <= maxSteps &&
           (machine.effort() <= maxEffort || machine.status() != Machine::Status::Running);
  }
};

struct Cancelled : std::exception {
  /// Work that was cut short is no success.
  static Diagnostic finding() { return {Code::Limit, "the run was cancelled"}; }
};

/// Gives a machine that has not started its tensors, its legacy and its limit on memory.
void loadInputs(Machine &machine, const RunOptions &options);

/// The values are the exit statuses.
enum class Verdict : uint8_t { Ok = 0, Error = 1, Invalid = 2, Limit = 3 };

class Simulation {
public:
  /// Loads the inputs and starts the machine. `observers` see what the checker sees, here and in
  /// every other call that takes them; they are not part of the snapshot.
  Simulation(std::shared_ptr<const Program> program, const RunOptions &options,
             Observers observers = {});
  Simulation(const Simulation &other);
  Simulation(Simulation &&) noexcept = default;
  Simulation &operator=(const Simulation &other);
  Simulation &operator=(Simulation &&) noexcept = default;
  ~Simulation() = default;

  /// The same program and inputs from the start.
  Simulation restartedUnder(const ScheduleSpec &schedule) const;

  const RunOptions &options() const { return *options_; }
  const Machine &machine() const { return machine_; }
  const Checker *checker() const { return checker_.get(); } ///< Null if unchecked.
  /// Of the findings that are met while it runs.
  size_t checkerFindingCount() const;
  /// What `--limit memory` counts of the machine and, when it was last weighed, the checker.
  int64_t heldBytes() const { return machine_.memory().budget().spent() + checkerBytes_; }
  Schedule &schedule() { return *schedule_; }

  /// False once the machine has stopped or a limit on steps or work is reached.
  bool isRunning() const;
  /// Whether the run ended by itself, and not at a limit.
  bool hasEnded() const;
  /// Takes one action of the schedule's choosing, or declares a deadlock if it has none.
  void step(Observers observers = {});
  /// Steps to the end. `tick` is called now and then, and returns false to pause.
  void run(Observers observers = {}, const std::function<bool()> &tick = {});

  /// For those who choose for themselves: changes the machine through `change`, which gets the
  /// checker and `observers` to pass on, and then brings the schedule up to date.
  void drive(llvm::function_ref<void(Machine &, Observers)> change, Observers observers = {});

  /// The checker's findings and those on inputs and results, then the machine's fault or the limit,
  /// then the expectations that fail, with `.allow`, `.expect finding` and `--strict` applied.
  Diagnostics findingsAsMet() const;
  /// The same with causes first, which may take further runs.
  Diagnostics findings() const;
  /// An unchecked run has only those of its options.
  RunAssumptions assumptions() const;
  bool isAllowed(Code code) const;

private:
  llvm::SmallVector<Observer *, 4> withOwnObservers(Observers observers);
  void requireNotCancelled() const;
  void advance(Observers all);
  /// Now and then, stops a run whose checker has outgrown the limit on memory.
  void weighChecker(Observers all);
  Diagnostic passedLimit() const;
  std::optional<Diagnostic> refusal() const;
  Diagnostics findingsOfCheckers() const;

  std::shared_ptr<const RunOptions> options_;
  Machine machine_;
  std::unique_ptr<Schedule> schedule_;
  std::unique_ptr<Checker> checker_;
  WriteWatch writes_;
  ViewWatch views_;
  ViewWatch comparedViews_;
  std::optional<Diagnostic> badReplay_;
  uint64_t nextWeighing_ = 0;
  int64_t checkerBytes_ = 0;
};

Verdict verdictOf(const Diagnostics &findings);

} // namespace ptovm
