// What a golden test says of one command apart from its output block, so that `--update` cannot
// rewrite it.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace ptovm {

struct StatedVerdict {
  struct Claim {
    uint32_t line = 0; ///< Of its marker.
    std::string text;
  };

  /// Of `;; expect-line:`. The command prints each, in this order.
  std::vector<Claim> lines;
  /// Of `;; expect-outcomes:`. A search finds each, and no other.
  std::vector<Claim> outcomes;
  /// Of `;; expect-findings:`, each a list of codes. The command reports these, and no other error.
  std::vector<Claim> findings;

  bool empty() const { return lines.empty() && outcomes.empty() && findings.empty(); }
};

/// A line for each way in which the command's text contradicts the verdict; empty if it holds.
std::string findContradictions(const StatedVerdict &verdict, llvm::StringRef output);

} // namespace ptovm
