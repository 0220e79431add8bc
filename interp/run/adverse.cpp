#include "interp/run/adverse.h"

#include "interp/check/order/loose_ends.h"
#include "interp/run/slow_runs.h"

namespace ptovm {
namespace {

/// Whatever it costs, each of a few cores is held back, and of more cores one of each role.
constexpr size_t fewCores = 4;
constexpr size_t mostSlowRoles = 8;
/// The others are, while all the runs together stay below this many steps. Among many cores the
/// checker takes longer over each.
constexpr uint64_t affordableSteps = uint64_t{1} << 22;
constexpr uint64_t coresPerStep = 16;
/// Turns and head starts are for broken locks, which show in a small program as in a large one.
constexpr uint64_t longestHeadStart = 12;
constexpr uint64_t affordableStepsOfLocks = uint64_t{1} << 18;

struct PlannedRun {
  SlowCore slow;
  uint64_t mostStepsBefore = 0;
};

std::vector<PlannedRun> planRuns(llvm::ArrayRef<CoreId> cores, size_t roles) {
  using Lag = SlowCore::Lag;
  const size_t sureRoles = std::min(roles, mostSlowRoles);
  const size_t sureCores = cores.size() <= fewCores ? cores.size() : std::max<size_t>(sureRoles, 2);
  const std::array<std::pair<Lag, size_t>, 3> sureCounts{
      {{Lag::Writes, sureCores}, {Lag::Steps, sureRoles}, {Lag::Lazy, 1}}};
  const uint64_t weight = 1 + cores.size() / coresPerStep;

  std::vector<PlannedRun> plan;
  for (const auto &[lag, count] : sureCounts)
    for (const CoreId core : cores.take_front(count))
      plan.push_back({{core, lag}, UINT64_MAX});
  for (const CoreId core : cores.take_front(sureCores))
    plan.push_back({{core, Lag::Turns}, affordableStepsOfLocks / weight});
  for (uint64_t headStart = 1; headStart <= longestHeadStart; ++headStart)
    for (const CoreId core : cores.take_front(sureCores))
      plan.push_back({{core, Lag::Steps, headStart}, affordableStepsOfLocks / weight});
  for (const auto &[lag, count] : sureCounts)
    for (const CoreId core : cores.drop_front(count))
      plan.push_back({{core, lag}, affordableSteps / weight});
  return plan;
}

} // namespace

AdverseOutcome tryAdverseSchedules(const Simulation &run, const RunHooks &hooks) {
  if (!run.checker() || run.machine().status() != Machine::Status::Finished)
    return {};
  const auto [cores, roles] = run.checker()->looseEnds().suspects();
  if (cores.empty())
    return {};

  SlowRuns runs(run, hooks);
  size_t tried = 0;
  for (const auto &[slow, mostStepsBefore] : planRuns(cores, roles)) {
    if (runs.steps() > mostStepsBefore)
      continue;
    tried += slow.lag == SlowCore::Lag::Writes ? 1 : 0;
    if (runs.tryHoldingBack(slow))
      return {runs.takeFindings(), cores.size(), tried, {}, {}};
  }
  if (tried == cores.size())
    runs.judgeIdlePolls();
  return {runs.takeFindings(), cores.size(), tried, runs.patientPolls(), runs.takeWarnings()};
}

} // namespace ptovm
