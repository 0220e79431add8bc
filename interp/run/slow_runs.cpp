#include "interp/run/slow_runs.h"

#include "interp/check/order/loose_ends.h"
#include "interp/run/expectations.h"
#include "interp/run/watchdog.h"
#include "interp/schedule/spinners.h"
#include "isa/support/format.h"

namespace ptovm {
namespace {

constexpr int64_t bytesPerStep = 1024;
/// A core on a card can be late by so many tries. A loop that lasts longer is a watchdog.
constexpr uint64_t mostOrdinaryTries = 90'000;
/// A function or an outer loop can bring several waits to one line.
constexpr unsigned mostWaitsOfOneLine = 4;

/// Counts tile work as the steps that take about as long, so that the bound is the same on any
/// host.
class WorkMeter final : public Observer {
public:
  void observe(const Machine & /*machine*/, const Event &event) override {
    if (const auto *done = std::get_if<event::Completed>(&event))
      for (const Access &access : done->footprint.accesses)
        steps += static_cast<uint64_t>(1 + access.region.byteCount() / bytesPerStep);
  }

  uint64_t steps = 0;
};

ScheduleSpec holdingBack(const SlowCore &slow) {
  return {.kind = ScheduleSpec::Kind::Slow, .slow = slow};
}

Digest digestOfGm(const Simulation &run) {
  Hasher hasher;
  run.machine().memory().hash(hasher);
  return hasher.finish();
}

} // namespace

SlowRuns::SlowRuns(const Simulation &first, const RunHooks &hooks)
    : first_(first), module_(first.machine().module()), hooks_(hooks) {
  for (const CodeIndex index : IdRange(module_.code.nextId()))
    for (const Poll &poll : first.machine().program().polls().of(index))
      if (const Instruction &lead = module_.code[poll.lead];
          lead.has(Trait::Load) && !lead.has(Trait::ReadsSignal | Trait::ReadsCell))
        idleLeads_.insert(poll.lead);
}

std::vector<SlowRuns::Stall> SlowRuns::runToEnd(Simulation &run) {
  constexpr uint64_t stepsPerTick = 256;
  const uint64_t before = run.machine().stepCount();
  WorkMeter meter;
  std::vector<Stall> stalls;
  for (uint64_t step = 1; run.isRunning(); ++step) {
    run.step({&meter});
    if (const auto stalled = run.schedule().spinners()->takeFirstStall();
        stalled && !patientPolls_.contains(stalled->second) &&
        llvm::any_of(run.machine().program().polls().of(stalled->second),
                     std::mem_fn(&Poll::mayGiveUp)))
      stalls.push_back({run, stalled->first, stalled->second});
    if (step % stepsPerTick == 0 && hooks_.tick)
      hooks_.tick();
  }
  steps_ += meter.steps + run.machine().stepCount() - before;
  return stalls;
}

/// The steps that the checker misses in it.
Diagnostics SlowRuns::hazardsOf(const Simulation &run) const {
  if (!hasError(run.checker()->findings()))
    return {};
  Diagnostics findings = run.findings();
  std::erase_if(findings, [&](const Diagnostic &finding) {
    return !showsFault(module_, finding) ||
           (!finding.expected &&
            std::ranges::count(run.checker()->findings(), finding.code, &Diagnostic::code) == 0);
  });
  return findings;
}

/// What went wrong in it, if that is no outcome of a race which the program allows.
Diagnostics SlowRuns::harmsOf(const Simulation &run) const {
  if (hasError(run.checker()->findings()))
    return {};
  Diagnostics findings = run.findings();
  if (hooks_.judgeEnd)
    llvm::append_range(findings, hooks_.judgeEnd(run.machine()));
  const bool valuesMustHold = first_.checker()->looseEnds().valuesMustHold();
  std::erase_if(findings, [&](const Diagnostic &finding) {
    return finding.code == Code::Expect
               ? !valuesMustHold || unmetDemandOf(module_, finding)
               : finding.code != Code::Limit && !showsFault(module_, finding);
  });
  return findings;
}

// Polls that pass at once look like polls in vain. The first run bounds how many there can be.
bool SlowRuns::hangsOnlyByImpatience(const Simulation &run, const SlowCore &slow) const {
  const Machine &machine = run.machine();
  if (machine.status() != Machine::Status::Faulted || machine.fault().code != Code::Deadlock)
    return false;
  if (slow.patience >= first_.machine().stepCount() || hasError(run.checker()->findings()))
    return false;
  for (const CoreId id : IdRange(machine.coreCount()))
    if (const Core &core = machine.core(id);
        core.status == Core::Status::Running && !core.spin.parked && !core.held)
      return true;
  return false;
}

// Even a watchdog must not race once it has given up. It may stop the program.
bool SlowRuns::tryGivingUp(Stall stall, SlowCore slow, unsigned waitsBefore) {
  Simulation &run = stall.run;
  const uint64_t before = run.machine().stepCount();
  const std::optional<GivingUp> end = pollUntilItGivesUp(run, stall.core, stall.poll);
  steps_ += run.machine().stepCount() - before;
  if (!end) {
    patientPolls_.insert(stall.poll);
    return false;
  }
  const bool goesOn = waitsBefore + 1 < mostWaitsOfOneLine;
  if (goesOn)
    run.schedule().spinners()->forgive(stall.poll);
  std::vector<Stall> later = runToEnd(run);
  slow.patience += end->steps;
  const auto advised = [&](Diagnostics findings) {
    for (Diagnostic &finding : findings)
      if (finding.code == Code::CoreRace || finding.code == Code::Expect)
        finding.help =
            formatText("the loop at line {} gives up and goes on: make it wait until "
                       "the signal comes, or stop the program when it gives up",
                       module_.sources.locations[module_.code[stall.poll].location].line);
    return findings;
  };
  if (Diagnostics hazards = hazardsOf(run);
      std::ranges::count(hazards, Code::CoreRace, &Diagnostic::code) > 0) {
    keep(advised(std::move(hazards)), slow);
    return true;
  }
  if (run.machine().status() != Machine::Status::Finished)
    return false;
  if (Diagnostics harms = harmsOf(run); end->tries < mostOrdinaryTries)
    keepIfFirst(advised(std::move(harms)), slow);
  else if (!harms.empty())
    patientPolls_.insert(stall.poll);
  const auto next = std::ranges::find(later, stall.poll, &Stall::poll);
  return goesOn && next != later.end() && tryGivingUp(std::move(*next), slow, waitsBefore + 1);
}

void SlowRuns::noteWaits(Simulation &run) {
  for (const CodeIndex load : run.schedule().spinners()->waitedAt())
    for (const Poll &poll : run.machine().program().polls().of(load))
      idleLeads_.erase(poll.lead);
  if (!idleLeads_.empty() && !resultsDiffer_ && run.machine().status() == Machine::Status::Finished)
    resultsDiffer_ = digestOfGm(run) != digestOfGm(first_);
}

void SlowRuns::noteUnwrittenUses(const Simulation &run, const SlowCore &slow) {
  const auto holds = [](const Diagnostics &known, const Diagnostic &finding) {
    return llvm::any_of(known, [&](const Diagnostic &each) {
      return each.code == finding.code &&
             each.sites.front().location == finding.sites.front().location;
    });
  };
  if (std::ranges::count(run.checker()->findings(), Code::Uninitialized, &Diagnostic::code) == 0)
    return;
  for (Diagnostic &finding : run.findingsAsMet()) {
    if (finding.code != Code::Uninitialized || finding.sites.empty() ||
        !holds(run.checker()->findings(), finding) ||
        holds(first_.checker()->findings(), finding) || holds(warnings_, finding))
      continue;
    finding.replay = toReplayToken(holdingBack(slow));
    warnings_.push_back(std::move(finding));
  }
}

void SlowRuns::judgeIdlePolls() {
  if (idleLeads_.empty() || !resultsDiffer_ || !first_.checker()->looseEnds().valuesMustHold())
    return;
  Simulation run(std::make_shared<const Program>(first_.machine().program().withoutPolls(
                     [&](const Poll &poll) { return idleLeads_.contains(poll.lead); })),
                 first_.options());
  run.run();
  Diagnostics hazards = hazardsOf(run);
  for (Diagnostic &hazard : hazards)
    if (hazard.code == Code::CoreRace)
      hazard.help += "; no core ever waits in the loop that the load steers, so it is no poll";
  if (!hazards.empty())
    findings_ = std::move(hazards);
}

void SlowRuns::keep(Diagnostics findings, const SlowCore &slow) {
  findings_ = std::move(findings);
  for (Diagnostic &finding : findings_) {
    finding.replay = toReplayToken(holdingBack(slow));
    if (finding.code == Code::Deadlock)
      finding.help = "this depends on how fast the cores run: a count can pass the one value that "
                     "is awaited, a reset can wipe out a signal, or two cores can each hold what "
                     "the other needs";
    else if (finding.help.empty())
      finding.help = formatText("this depends on how fast the cores run: check what each wait can "
                                "pass on, and that none gives up within {} tries",
                                SlowCore::usualPatience);
  }
}

// A later schedule may show the cause, so the search goes on.
void SlowRuns::keepIfFirst(Diagnostics harms, const SlowCore &slow) {
  if (!harms.empty() &&
      llvm::none_of(findings_, [&](const Diagnostic &kept) { return showsFault(module_, kept); }))
    keep(std::move(harms), slow);
}

bool SlowRuns::tryHoldingBack(const SlowCore &slow) {
  Simulation run = first_.restartedUnder(holdingBack(slow));
  std::vector<Stall> stalls = runToEnd(run);
  if (hangsOnlyByImpatience(run, slow))
    return tryHoldingBack({slow.core, slow.lag, slow.headStart, first_.machine().stepCount()});
  if (Diagnostics hazards = hazardsOf(run); !hazards.empty()) {
    keep(std::move(hazards), slow);
    return true;
  }
  noteWaits(run);
  noteUnwrittenUses(run, slow);
  keepIfFirst(harmsOf(run), slow);
  for (Stall &stall : stalls)
    if (slow.lag == SlowCore::Lag::Writes && tryGivingUp(std::move(stall), slow))
      return true;
  return !first_.options().allowsMore(run.machine());
}

} // namespace ptovm
