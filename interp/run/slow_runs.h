// Runs a program again with one core held back, and gathers what such runs show.
#pragma once

#include "interp/run/adverse.h"

#include <set>

namespace ptovm {

class SlowRuns {
public:
  /// `first` is a checked run that has finished with no fault.
  SlowRuns(const Simulation &first, const RunHooks &hooks);

  /// Returns whether the search should end, as it has found a missing step or met a limit.
  bool tryHoldingBack(const SlowCore &slow);
  /// After every core has been held back: a load at which none ever waited is no poll, whatever its
  /// loop looks like. If the results differed, it is judged as the plain load that it is.
  void judgeIdlePolls();

  /// Of all runs so far, with tile work counted as the steps that take about as long.
  uint64_t steps() const { return steps_; }
  Diagnostics takeFindings() { return std::move(findings_); }
  Diagnostics takeWarnings() { return std::move(warnings_); }
  /// The polls whose giving up comes too late to be held against the program.
  const std::set<CodeIndex> &patientPolls() const { return patientPolls_; }

private:
  /// A run at the moment when a poll that may give up has outlasted the schedule's patience.
  struct Stall {
    Simulation run;
    CoreId core{};
    CodeIndex poll{};
  };

  std::vector<Stall> runToEnd(Simulation &run);
  Diagnostics hazardsOf(const Simulation &run) const;
  Diagnostics harmsOf(const Simulation &run) const;
  bool hangsOnlyByImpatience(const Simulation &run, const SlowCore &slow) const;
  bool tryGivingUp(Stall stall, SlowCore slow, unsigned waitsBefore = 0);
  void noteWaits(Simulation &run);
  void noteUnwrittenUses(const Simulation &run, const SlowCore &slow);
  void keep(Diagnostics findings, const SlowCore &slow);
  void keepIfFirst(Diagnostics harms, const SlowCore &slow);

  const Simulation &first_;
  const Module &module_;
  const RunHooks &hooks_;
  uint64_t steps_ = 0;
  Diagnostics findings_;
  Diagnostics warnings_;
  std::set<CodeIndex> patientPolls_;
  std::set<CodeIndex> idleLeads_; ///< Of the loops in which no core has waited so far.
  bool resultsDiffer_ = false;
};

} // namespace ptovm
