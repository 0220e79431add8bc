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
  for (const DumpRequest &dump : request.dumps)
    dumps_.emplace_back(prepared.module(), dump.line, prepared.surroundings().resolve(dump.path),
                        prepared.limits());
}

void Recording::observe(const Machine &machine, const Event &event) {
  if (prepared_.request().wantsStatistics)
    collector_.observe(machine, event);
  if (const auto *completion = std::get_if<event::Completed>(&event))
    for (TileDump &dump : dumps_)
      dump.note(machine, *completion);
}

bool Recording::wantsTrace() const {
  const RunRequest &request = prepared_.request();
  return !request.tracePath.empty() || !request.timelinePath.empty() || request.wantsTimeline;
}

void Recording::startTiming(std::shared_ptr<const Program> program,
                            std::optional<Itinerary> itinerary) {
  if (!wantsCycles())
    return;
  itinerary_ = std::move(itinerary);
  options_ = prepared_.options();
  timed_.emplace(std::move(program), options_, itinerary_ ? &*itinerary_ : nullptr, &isAbandoned_);
  estimate_ = std::async(options_.threads.count > 1 ? std::launch::async | std::launch::deferred
                                                    : std::launch::deferred,
                         [this] { return estimateRun(*timed_); });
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
  for (TileDump &dump : dumps_)
    files.add(dump.finish());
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
    if (!request.timelinePath.empty() || request.wantsTimeline)
      recorded.timeline = toTimelineSvg(trace, machine);
    if (!request.timelinePath.empty())
      files.add(request.timelinePath, [&](llvm::raw_ostream &out) { out << recorded.timeline; });
  }
  if (request.wantsTimeReport)
    recorded.time = reportOn(std::move(estimate), machine.module());
  return recorded;
}

} // namespace ptovm
