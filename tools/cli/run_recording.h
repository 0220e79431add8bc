// `--trace`, `--timeline` and `--stats`: what watches a run for them, and what they write.
#pragma once

#include "interp/debug/history.h"
#include "interp/debug/statistics.h"
#include "interp/debug/trace_recorder.h"
#include "tools/cli/output_batch.h"
#include "tools/cli/output_guard.h"
#include "tools/cli/report.h"

namespace ptovm {

/// It is a `Probe` so that the REPL can show it the history that it ends with.
class RunRecording : public Probe, private Observer {
public:
  void declare(OptionList &options);
  /// Refuses, before the run, a file that could not or should not be written.
  void checkFiles(OutputGuard guard) const;

  /// Null if no option asks for one.
  Observer *observer() override;
  void beginStretch(const RunPoint &state) override { follow(state.simulation()); }
  bool needsEveryInstruction() const override { return false; }
  /// The simulation must live for as long as it is observed, and until `saveFiles`.
  void follow(const Simulation &simulation) { recorder_.follow(simulation.checker()); }

  void saveFiles(const Console &console, OutputBatch &batch, const Machine &machine,
                 const Diagnostics &findings) const;
  void printStatistics(const Console &console, const Machine &machine) const;
  /// Adds the member `stats`.
  void writeJsonStatistics(llvm::json::OStream &json, const Machine &machine) const;

private:
  bool wantsTrace() const { return !tracePath_.empty() || !timelinePath_.empty(); }
  void observe(const Machine &machine, const Event &event) override;

  std::string tracePath_;
  std::string timelinePath_;
  bool wantsStatistics_ = false;
  TraceRecorder recorder_;
  StatisticsCollector collector_;
};

} // namespace ptovm
