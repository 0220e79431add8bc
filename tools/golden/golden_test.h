// Runs one golden test, by running its commands in this process.
#pragma once

#include "interp/run/simulation.h"
#include "tools/support/surroundings.h"

namespace ptovm {

struct GoldenResult {
  std::string path;
  std::string failure; ///< The lines that explain it; empty if the test passed.
  std::string skipped; ///< Why this machine cannot run it; empty if it ran.
  bool updated = false;
  double seconds = 0;

  bool passed() const { return failure.empty(); }
};

struct GoldenSettings {
  /// Carries out the words of one line, such as `run a.pto --seed 1`. All that it prints but the
  /// summary goes to `Surroundings::out`.
  std::function<Verdict(llvm::ArrayRef<std::string>, const Surroundings &)> runCommand;
  /// A test that fails only by its `;; output:` block has the block rewritten.
  bool update = false;
};

GoldenResult runGoldenTest(const std::string &path, const GoldenSettings &settings);

} // namespace ptovm
