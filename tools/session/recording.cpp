#include "tools/session/recording.h"

namespace ptovm {

Observer *Recording::observer() {
  return wantsTrace() || request_.wantsStatistics ? static_cast<Observer *>(this) : nullptr;
}

void Recording::observe(const Machine &machine, const Event &event) {
  if (wantsTrace())
    recorder_.observe(machine, event);
  if (request_.wantsStatistics)
    collector_.observe(machine, event);
}

Recorded Recording::finish(OutputBatch &files, const Machine &machine,
                           const Diagnostics &findings) const {
  Recorded recorded;
  if (request_.wantsStatistics)
    recorded.statistics = collector_.finish(machine);
  if (!wantsTrace())
    return recorded;
  const Trace trace = recorder_.finish(machine, findings);
  recorded.isTraceCut = trace.isCut;
  if (!request_.tracePath.empty())
    files.add(request_.tracePath,
              [&](llvm::raw_ostream &out) { writeChromeTrace(out, trace, machine); });
  if (!request_.timelinePath.empty())
    files.add(request_.timelinePath,
              [&](llvm::raw_ostream &out) { out << toTimelineSvg(trace, machine); });
  return recorded;
}

} // namespace ptovm
