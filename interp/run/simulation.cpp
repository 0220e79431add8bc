#include "interp/run/simulation.h"

#include "interp/check/memory/definedness.h"
#include "interp/engine/crew/crew.h"
#include "interp/run/causes.h"
#include "interp/run/code_survey.h"
#include "interp/run/expectations.h"
#include "interp/run/unwritten_results.h"
#include "interp/schedule/spinners.h"
#include "interp/state/fault.h"

namespace ptovm {

void loadInputs(Machine &machine, const RunOptions &options) {
  machine.memory().budget().setLimit(options.maxMemoryBytes);
  for (const TensorInput &input : options.inputs)
    for (RankId rank : IdRange(RankId{machine.module().ranks})) {
      if (input.rank.value_or(rank) != rank)
        continue;
      if (options.inputsAreAllocations)
        machine.memory().markAllocated({rank, input.tensor});
      machine.memory().setSource(rank, input.tensor, input.source);
    }
  machine.inherit(options.legacy);
}

Simulation::Simulation(std::shared_ptr<const Program> program, const RunOptions &options,
                       Observers observers)
    : options_(std::make_shared<RunOptions>(options)),
      machine_(std::move(program), {options.schedule.garbageSeed(), options.staysOpen,
                                    options.spelling, options.traps}),
      schedule_(makeSchedule(options.schedule)),
      writes_(machine_.module(), options.inputs, options.results),
      views_(machine_.module(), options.inputsAreAllocations ? llvm::ArrayRef<TensorInput>()
                                                             : llvm::ArrayRef(options_->inputs)),
      comparedViews_(machine_.module(), options_->comparedShapes) {
  loadInputs(machine_, options);
  if (options.check) {
    checker_ = makeChecker(machine_, options.schedule.slowCore());
    for (const TensorInput &input : options.inputs)
      checker_->definedness().inherit({input.rank.value_or(RankId{}), input.tensor},
                                      input.unwritten);
  }
  machine_.start(withOwnObservers(observers));
  schedule_->update(machine_, machine_.affectedCores());
}

Simulation::Simulation(const Simulation &other)
    : options_(other.options_), machine_(other.machine_), schedule_(other.schedule_->clone()),
      checker_(other.checker_ ? other.checker_->clone() : nullptr), writes_(other.writes_),
      views_(other.views_), comparedViews_(other.comparedViews_), badReplay_(other.badReplay_),
      nextWeighing_(other.nextWeighing_), checkerBytes_(other.checkerBytes_) {}

Simulation &Simulation::operator=(const Simulation &other) { return *this = Simulation(other); }

Simulation Simulation::restartedUnder(const ScheduleSpec &schedule) const {
  RunOptions options = *options_;
  options.schedule = schedule;
  return {machine_.sharedProgram(), options};
}

llvm::SmallVector<Observer *, 4> Simulation::withOwnObservers(Observers observers) {
  llvm::SmallVector<Observer *, 4> all;
  if (checker_) {
    all.push_back(checker_.get());
    if (writes_.hasWork())
      all.push_back(&writes_);
    for (ViewWatch *watch : {&views_, &comparedViews_})
      if (watch->hasWork())
        all.push_back(watch);
  }
  if (Spinners *spinners = schedule_->spinners())
    all.push_back(spinners);
  all.append(observers.begin(), observers.end());
  return all;
}

size_t Simulation::checkerFindingCount() const {
  return checker_ ? checker_->findings().size() + writes_.findings().size() : 0;
}

bool Simulation::isRunning() const {
  return machine_.status() == Machine::Status::Running && !badReplay_ &&
         options_->allowsMore(machine_);
}

bool Simulation::hasEnded() const {
  return machine_.status() == Machine::Status::Finished ||
         (machine_.status() == Machine::Status::Faulted && machine_.fault().code != Code::Limit);
}

void Simulation::requireNotCancelled() const {
  if (options_->cancel && options_->cancel->load(std::memory_order_relaxed))
    throw Cancelled();
}

void Simulation::weighChecker(Observers all) {
  // More than the records can have grown by.
  const uint64_t growth = 4096 * machine_.stepCount() + 16 * machine_.effort();
  if (!checker_ || growth < nextWeighing_ || machine_.status() != Machine::Status::Running)
    return;
  checkerBytes_ = checker_->heldBytes();
  MemoryBudget budget = machine_.memory().budget();
  try {
    // A machine that is nearly full is not the fault of a few records.
    if (checkerBytes_ > budget.spent() / 16)
      budget.spend(checkerBytes_, "the checker's records");
    nextWeighing_ = growth + static_cast<uint64_t>(
                                 std::max({budget.left(), checkerBytes_, budget.spent() / 16}));
  } catch (const Fault &fault) {
    machine_.stop(fault.toDiagnostic(), all);
  }
}

void Simulation::drive(llvm::function_ref<void(Machine &, Observers)> change, Observers observers) {
  requireNotCancelled();
  const auto all = withOwnObservers(observers);
  change(machine_, all);
  weighChecker(all);
  schedule_->update(machine_, machine_.affectedCores());
}

void Simulation::advance(Observers all) {
  requireNotCancelled();
  std::optional<Action> action;
  try {
    action = schedule_->choose(machine_);
  } catch (const Fault &fault) {
    badReplay_ = fault.toDiagnostic();
    return;
  }
  if (!action)
    return machine_.declareDeadlock(all);
  machine_.apply(*action, all);
  weighChecker(all);
  schedule_->update(machine_, machine_.affectedCores());
}

void Simulation::step(Observers observers) { advance(withOwnObservers(observers)); }

void Simulation::run(Observers observers, const std::function<bool()> &tick) {
  constexpr uint32_t stepsPerTick = 256;
  const auto all = withOwnObservers(observers);
  std::optional<Crew> crew;
  if (options_->threads.count > 1)
    crew.emplace(machine_, options_->threads);
  for (uint32_t steps = 1; isRunning(); ++steps) {
    advance(all);
    if (steps % stepsPerTick == 0 && tick && !tick())
      break;
  }
  if (crew)
    crew->awaitAll();
}

std::optional<Diagnostic> Simulation::refusal() const {
  // In the REPL, code is still to be typed.
  if (!badReplay_ && !options_->staysOpen && machine_.status() == Machine::Status::Finished &&
      machine_.instructionCount() == 0)
    return explainIdleRun(machine_.module());
  return badReplay_;
}

Diagnostics Simulation::findingsOfCheckers() const {
  if (!checker_)
    return {};
  Diagnostics all = checker_->findings();
  llvm::append_range(all, writes_.findings());
  if (hasEnded())
    for (const ViewWatch *watch : {&views_, &comparedViews_})
      llvm::append_range(all, watch->findings());
  if (machine_.status() == Machine::Status::Finished)
    llvm::append_range(all, findUnwrittenResults(machine_, *checker_, options_->results));
  return all;
}

Diagnostic Simulation::passedLimit() const {
  const bool ofSteps = machine_.stepCount() > options_->maxSteps;
  return Diagnostic(Code::Limit, formatText("the run was stopped past its limit of {} {}",
                                            ofSteps ? options_->maxSteps : options_->maxEffort,
                                            ofSteps ? "steps" : "units of work"))
      .withHelp(ofSteps ? "raise the limit with --max-steps"
                        : "if no loop is endless, raise the limit with --limit work=N");
}

Diagnostics Simulation::findingsAsMet() const {
  if (std::optional<Diagnostic> refused = refusal())
    return {std::move(*refused)};
  const Module &module = machine_.module();
  Diagnostics all = findingsOfCheckers();
  all.insert(all.begin(), options_->assemblyWarnings.begin(), options_->assemblyWarnings.end());
  const bool overLimit = !options_->allowsMore(machine_);
  llvm::erase_if(all, [&](const Diagnostic &finding) { return isAllowed(finding.code); });
  if (overLimit)
    all.push_back(passedLimit());
  // A run that a fault has stopped is no success, whatever is allowed.
  if (machine_.status() == Machine::Status::Faulted)
    all.push_back(machine_.fault());
  const bool finished = machine_.status() == Machine::Status::Finished && !overLimit;
  if (finished && !isAllowed(Code::Expect))
    llvm::append_range(all, failedExpectations(machine_));

  for (Diagnostic &finding : all)
    if (options_->strict && finding.code != Code::Limit)
      finding.severity = Severity::Error;
  markExpectedFindings(module, all, hasEnded() && !overLimit);
  return all;
}

Diagnostics Simulation::findings() const {
  Diagnostics all = findingsAsMet();
  if (!refusal())
    putCausesFirst(all, *this);
  return all;
}

RunAssumptions Simulation::assumptions() const {
  RunAssumptions assumed = options_->assumed;
  if (checker_ && writes_.hasWork())
    llvm::append_range(assumed, writes_.assumptions(machine_));
  return assumed;
}

bool Simulation::isAllowed(Code code) const {
  // Work that was cut short is no success, whatever is allowed.
  if (code == Code::Limit)
    return false;
  return llvm::is_contained(options_->allowed, code) ||
         llvm::is_contained(machine_.module().allowed, code);
}

Verdict verdictOf(const Diagnostics &findings) {
  if (llvm::any_of(findings, std::mem_fn(&Diagnostic::isRefusedInput)))
    return Verdict::Invalid;
  if (hasError(findings))
    return Verdict::Error;
  const bool wasCutShort =
      std::ranges::find(findings, Code::Limit, &Diagnostic::code) != findings.end();
  return wasCutShort ? Verdict::Limit : Verdict::Ok;
}

} // namespace ptovm
