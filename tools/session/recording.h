// What `profile`, `--trace`, `--timeline`, `--stats` and `--dump` add to a run.
#pragma once

#include "interp/timing/statistics.h"
#include "interp/timing/views/time_report.h"
#include "interp/timing/views/trace_recorder.h"
#include "tools/session/prepared_run.h"
#include "tools/session/tile_dump.h"

#include <future>
#include <list>

namespace ptovm {

struct Recorded {
  std::optional<Statistics> statistics;
  std::optional<TimeReport> time;
  std::string timeline; ///< As SVG, if one was asked for.
};

/// The cycles come from a run of their own, so they cannot change a value or a verdict.
class Recording final : Observer {
public:
  /// Refuses a choice of cores or cycles that does not fit.
  explicit Recording(const PreparedRun &prepared);
  Recording(const Recording &) = delete;
  Recording &operator=(const Recording &) = delete;
  ~Recording() override { isAbandoned_ = true; }

  /// For the run that is judged. Null if the request asks for no statistics or dump.
  Observer *observer() {
    return prepared_.request().wantsStatistics || !dumps_.empty() ? this : nullptr;
  }
  bool wantsCycles() const { return wantsTrace() || prepared_.request().wantsTimeReport; }
  /// Starts the timed run on another thread, if one is wanted. `program` is the prepared one, or
  /// in the REPL what that has grown into.
  void startTiming(std::shared_ptr<const Program> program, std::optional<Itinerary> itinerary = {});

  /// Adds the dumps, the trace and the timeline to `files`. Throws `Cancelled`.
  Recorded finish(OutputBatch &files, const Machine &machine, const Diagnostics &findings);

private:
  void observe(const Machine &machine, const Event &event) override;
  bool wantsTrace() const;
  Estimate estimateFaultyRun(const Machine &machine);

  const PreparedRun &prepared_;
  TraceRequest view_;
  StatisticsCollector collector_;
  std::list<TileDump> dumps_;
  RunOptions options_;
  std::optional<Itinerary> itinerary_;
  std::optional<TimedProgram> timed_;
  std::atomic<bool> isAbandoned_ = false;
  std::future<Estimate> estimate_; ///< Last, so that its thread ends before what it uses.
};

} // namespace ptovm
