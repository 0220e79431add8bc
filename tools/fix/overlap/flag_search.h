// The flag that orders one conflict, and holds the pipes up least.
#pragma once

#include "tools/fix/overlap/planned_flag.h"

namespace ptovm {

/// What is known of an assembled probe.
struct ProbeFacts {
  const Module &module;
  const SplitSpelling &spelling;
  const SpotGraph &graph;
  const ProbeRun &run;
};

/// Its halves pair up on every path. It has at most `mostIds`.
std::optional<PlannedFlag> findFlag(const Conflict &conflict, const ProbeFacts &facts,
                                    size_t mostIds);

} // namespace ptovm
