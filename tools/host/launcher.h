// Runs the launches of a host program, one at a time, and words what they find.
#pragma once

#include "isa/diag/finding_identity.h"
#include "tools/host/allocations.h"
#include "tools/host/host_options.h"
#include "tools/session/run.h"

#include <llvm/ADT/StringMap.h>

namespace ptovm {

struct Launch {
  std::string bytecode; ///< Of a module with one entry.
  std::vector<uint64_t> arguments;
  int64_t blocks = 0;
  int64_t ubBytes = 0; ///< What it asks for.
  std::string place;   ///< `FILE:LINE`.
};

struct LaunchOutcome {
  Verdict verdict = Verdict::Ok;
  bool hasFinished = false; ///< Otherwise GM is as it was.
  std::string report;       ///< For standard error.
};

class Launcher {
public:
  /// All must outlive it.
  Launcher(const HostOptions &options, const Surroundings &surroundings, bool colour)
      : options_(options), surroundings_(surroundings), colour_(colour) {}

  LaunchOutcome run(const Launch &launch, Allocations &allocations, const RunListener &listener);

private:
  struct KnownKernel {
    Module module;
    /// A loop of launches would otherwise repeat each finding.
    std::set<FindingIdentity> reported;
  };

  KnownKernel &kernelOf(const std::string &bytecode);
  LaunchOutcome runKernel(KnownKernel &kernel, const Launch &launch, Allocations &allocations,
                          const RunListener &listener);
  std::string renderNew(KnownKernel &kernel, Diagnostics findings,
                        llvm::ArrayRef<std::string> strayPointers) const;

  const HostOptions &options_;
  const Surroundings &surroundings_;
  bool colour_;
  llvm::StringMap<KnownKernel> kernels_; ///< By their bytecode.
  DeviceLegacy legacy_;
  uint64_t launchCount_ = 0;
  bool hasFailed_ = false;
};

} // namespace ptovm
