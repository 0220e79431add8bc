// Runs one golden test, by running its commands in this process.
#pragma once

#include <string>

namespace ptovm {

struct GoldenResult {
  std::string path;
  std::string failure; ///< The lines that explain it; empty if the test passed.
  bool updated = false;
  double seconds = 0;

  bool passed() const { return failure.empty(); }
};

/// With `update`, a test that fails only by its `;; output:` block has the block rewritten.
GoldenResult runGoldenTest(const std::string &path, bool update);

} // namespace ptovm
