// PTOVM_OPTIONS: the options of `run` for the launches of a host program.
#pragma once

#include "tools/session/program_request.h"
#include "tools/session/run_request.h"

namespace ptovm {

struct HostOptions {
  AssemblyOptions assembly;
  RunRequest run;
  /// From 1: the only launch that gets the schedule, and is recorded. Zero stands for all.
  uint64_t launch = 0;
  bool quiet = false;

  /// Throws a `Fault`.
  static HostOptions parse(llvm::StringRef text);

  RunRequest requestFor(uint64_t launchNumber) const;
  /// The setting of the variable that repeats a launch under another schedule.
  std::string settingToReplay(uint64_t launchNumber, const std::string &token) const;
};

} // namespace ptovm
