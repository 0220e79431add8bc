#include "tools/session/recording.h"

#include "interp/state/fault.h"
#include "interp/timing/views/core_choice.h"

namespace ptovm {

Recording::Recording(const PreparedRun &prepared) : prepared_(prepared) {
  const RunRequest &request = prepared.request();
  if ((request.cores || request.window) && !wantsTrace())
    throw Fault(Code::Input, "--cores and --window choose what --timeline and --trace show",
                "give one of those too");
  view_.window = request.window.value_or(TimeSpan());
  if (request.cores)
    view_.cores = parseCoreList(*request.cores, Machine(prepared.program(), {}));
}

bool Recording::wantsTrace() const {
  return !prepared_.request().tracePath.empty() || !prepared_.request().timelinePath.empty();
}

void Recording::startTiming(std::shared_ptr<const Program> program,
                            std::optional<Itinerary> itinerary) {
  if (!wantsCycles())
    return;
  itinerary_ = std::move(itinerary);
  options_ = prepared_.options();
  timed_.emplace(std::move(program), options_, itinerary_ ? &*itinerary_ : nullptr, &isAbandoned_);
  estimate_ = std::async([this] { return estimateRun(*timed_); });
}

/// At another pace a faulty program may never end, and the run without values may miss its fault.
Estimate Recording::estimateFaultyRun(const Machine &machine) {
  constexpr uint64_t patience = 100;
  constexpr uint64_t leastSteps = 1'000'000;
  isAbandoned_ = true;
  estimate_ = {};
  isAbandoned_ = false;
  options_.maxSteps = std::min(options_.maxSteps, patience * machine.stepCount() + leastSteps);
  return estimateRun(*timed_, machine.status() == Machine::Status::Faulted
                                  ? TimedRun::Values::Computed
                                  : TimedRun::Values::Skipped);
}

Recorded Recording::finish(OutputBatch &files, const Machine &machine,
                           const Diagnostics &findings) {
  const RunRequest &request = prepared_.request();
  Recorded recorded;
  if (request.wantsStatistics)
    recorded.statistics = collector_.finish(machine);
  if (!timed_)
    return recorded;
  Estimate estimate = hasError(findings) ? estimateFaultyRun(machine) : estimate_.get();
  if (wantsTrace()) {
    const Trace trace = recordTrace(*timed_, estimate, view_, machine, findings);
    if (!request.tracePath.empty())
      files.add(request.tracePath,
                [&](llvm::raw_ostream &out) { writeChromeTrace(out, trace, machine); });
    if (!request.timelinePath.empty())
      files.add(request.timelinePath,
                [&](llvm::raw_ostream &out) { out << toTimelineSvg(trace, machine); });
  }
  if (request.wantsTimeReport)
    recorded.time = reportOn(std::move(estimate), machine.module());
  return recorded;
}

} // namespace ptovm
