// What watches a run for `--trace`, `--timeline` and `--stats`.
#pragma once

#include "interp/debug/history.h"
#include "interp/timing/statistics.h"
#include "interp/timing/trace_recorder.h"
#include "tools/session/run_request.h"
#include "tools/support/output_batch.h"

namespace ptovm {

struct Recorded {
  std::optional<Statistics> statistics;
  bool isTraceCut = false; ///< The run was too long for more than its start to be recorded.
};

/// It is a `Probe` so that the REPL can show it the history that it ends with.
class Recording : public Probe, private Observer {
public:
  explicit Recording(const RunRequest &request) : request_(request) {}

  /// Null if the request asks for nothing.
  Observer *observer() override;
  void beginStretch(const RunPoint &state) override { follow(state.simulation()); }
  bool needsEveryInstruction() const override { return false; }
  /// The simulation must live for as long as it is observed, and until `finish`.
  void follow(const Simulation &simulation) { recorder_.follow(simulation.checker()); }

  /// Adds the trace and the timeline to `files`.
  Recorded finish(OutputBatch &files, const Machine &machine, const Diagnostics &findings) const;

private:
  bool wantsTrace() const { return !request_.tracePath.empty() || !request_.timelinePath.empty(); }
  void observe(const Machine &machine, const Event &event) override;
  bool wantsDependencies() const override { return wantsTrace() && recorder_.wantsDependencies(); }

  const RunRequest &request_;
  TraceRecorder recorder_;
  StatisticsCollector collector_;
};

} // namespace ptovm
