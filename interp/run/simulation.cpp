#include "interp/run/simulation.h"

#include "interp/run/expectations.h"
#include "interp/state/fault.h"

namespace ptovm {
namespace {

using ObserverList = llvm::SmallVector<Observer *, 4>;

ObserverList withChecker(Checker *checker, Observers observers) {
  ObserverList all;
  if (checker)
    all.push_back(checker);
  all.append(observers.begin(), observers.end());
  return all;
}

} // namespace

Simulation::Simulation(std::shared_ptr<const Program> program, const RunOptions &options,
                       Observers observers)
    : options_(std::make_shared<RunOptions>(options)),
      machine_(std::move(program), {options.schedule.garbageSeed(), options.staysOpen}),
      schedule_(makeSchedule(options.schedule)) {
  machine_.memory().budget().setLimit(options.maxMemoryBytes);
  for (const TensorInput &input : options.inputs)
    for (RankId rank : IdRange(RankId{machine_.module().ranks}))
      if (input.rank.value_or(rank) == rank)
        machine_.memory().setSource(rank, input.tensor, input.source);
  if (options.check)
    checker_ = makeChecker(machine_);
  drive([](Machine &machine, Observers all) { machine.start(all); }, observers);
}

Simulation::Simulation(const Simulation &other)
    : options_(other.options_), machine_(other.machine_), schedule_(other.schedule_->clone()),
      checker_(other.checker_ ? other.checker_->clone() : nullptr), badReplay_(other.badReplay_) {}

Simulation &Simulation::operator=(const Simulation &other) { return *this = Simulation(other); }

bool Simulation::isRunning() const {
  return machine_.status() == Machine::Status::Running && !badReplay_ &&
         machine_.stepCount() <= options_->maxSteps;
}

bool Simulation::hasEnded() const {
  return machine_.status() == Machine::Status::Finished ||
         (machine_.status() == Machine::Status::Faulted && machine_.fault().code != Code::Limit);
}

void Simulation::drive(llvm::function_ref<void(Machine &, Observers)> change, Observers observers) {
  change(machine_, withChecker(checker_.get(), observers));
  schedule_->update(machine_, machine_.affectedCores());
}

void Simulation::advance(Observers all) {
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
  schedule_->update(machine_, machine_.affectedCores());
}

void Simulation::step(Observers observers) { advance(withChecker(checker_.get(), observers)); }

void Simulation::run(Observers observers, const std::function<bool()> &tick) {
  constexpr uint32_t stepsPerTick = 256;
  const ObserverList all = withChecker(checker_.get(), observers);
  for (uint32_t steps = 1; isRunning(); ++steps) {
    advance(all);
    if (steps % stepsPerTick == 0 && tick && !tick())
      return;
  }
}

Diagnostics Simulation::findings() const {
  const Module &module = machine_.module();
  Diagnostics all = checker_ ? checker_->findings() : Diagnostics();
  if (badReplay_)
    return {*badReplay_};
  all.insert(all.begin(), options_->assemblyWarnings.begin(), options_->assemblyWarnings.end());
  const bool overLimit = machine_.stepCount() > options_->maxSteps;
  llvm::erase_if(all, [&](const Diagnostic &finding) { return isAllowed(finding.code); });
  if (overLimit)
    all.emplace_back(Code::Limit, formatText("the run was stopped past its limit of {} steps",
                                             options_->maxSteps))
        .withHelp("raise the limit with --max-steps");
  // A run that a fault has stopped is no success, whatever is allowed.
  if (machine_.status() == Machine::Status::Faulted)
    all.push_back(machine_.fault());
  const bool finished = machine_.status() == Machine::Status::Finished && !overLimit;
  if (finished && !isAllowed(Code::Expect))
    for (const Expectation &expectation : module.expectations)
      if (std::optional<Diagnostic> failure = checkExpectation(machine_, expectation))
        all.push_back(std::move(*failure));

  for (Diagnostic &finding : all)
    if (options_->strict && finding.code != Code::Limit)
      finding.severity = Severity::Error;
  markExpectedFindings(module, all, hasEnded() && !overLimit);
  dropLaterSteps(all);
  return all;
}

bool Simulation::isAllowed(Code code) const {
  return llvm::is_contained(options_->allowed, code) ||
         llvm::is_contained(machine_.module().allowed, code);
}

Verdict verdictOf(const Diagnostics &findings) {
  auto has = [&](Code code) {
    return std::ranges::find(findings, code, &Diagnostic::code) != findings.end();
  };
  if (has(Code::Input))
    return Verdict::Invalid;
  if (hasError(findings))
    return Verdict::Error;
  return has(Code::Limit) ? Verdict::Limit : Verdict::Ok;
}

} // namespace ptovm
