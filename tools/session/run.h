// The one way to run a program: to its end, then under the other schedules that it calls for, and
// then its files are written.
#pragma once

#include "tools/session/prepared_run.h"
#include "tools/session/recording.h"

namespace ptovm {

struct RunListener {
  /// Takes each line that the program prints. Without it they are dropped.
  std::function<void(llvm::StringRef)> onPrint;
  /// Called now and then, with null once the first run has stopped.
  std::function<void(const Machine *)> onProgress = [](const Machine *) {};
  /// Whether a wrong element is traced to its lines, which takes further runs.
  bool wantsOrigins = true;
};

struct RunResult {
  Simulation simulation;
  Diagnostics findings;
  RunAssumptions assumed;
  std::vector<ShownValues> shown;
  Recorded recorded;
  size_t expectationCount = 0;    ///< As `PreparedRun` gives it.
  bool hasUnsavedOutputs = false; ///< The run did not finish, so `--out` wrote nothing.
  /// After an error that the default schedule may not show, the command that repeats it.
  std::optional<std::string> reproduce;
  bool wasCancelled = false; ///< It is then a `limit`, and has written no file.

  const Machine &machine() const { return simulation.machine(); }
  Verdict verdict() const { return verdictOf(findings); }
};

/// A faulty program is no exception. What cannot run, or be read or written, is a `Refusal` or a
/// `Fault`.
RunResult runPrepared(const PreparedRun &prepared, const RunListener &listener = {});

} // namespace ptovm
