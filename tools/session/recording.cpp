#include "tools/session/recording.h"

#include "interp/timing/views/core_choice.h"

namespace ptovm {

Recording::Recording(const PreparedRun &prepared) : prepared_(prepared) {
  const RunRequest &request = prepared.request();
  view_.window = request.window;
  if (request.cores && wantsTrace())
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
  timed_.emplace(std::move(program), prepared_.options(), itinerary_ ? &*itinerary_ : nullptr,
                 &isAbandoned_);
  estimate_ = std::async([this] { return estimateRun(*timed_); });
}

Recorded Recording::finish(OutputBatch &files, const Machine &machine,
                           const Diagnostics &findings) {
  const RunRequest &request = prepared_.request();
  Recorded recorded;
  if (request.wantsStatistics)
    recorded.statistics = collector_.finish(machine);
  if (!timed_)
    return recorded;
  Estimate estimate = estimate_.get();
  if (machine.status() == Machine::Status::Faulted && !estimate.needsValues)
    estimate = estimateRun(*timed_, TimedRun::Values::Computed);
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
