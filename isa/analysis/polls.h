// Finds the loads that poll. A load polls if a loop can go round on it without getting anywhere:
// it reads the same place again, and its value decides when the loop is left.
#pragma once

#include "isa/module/module.h"

#include <llvm/ADT/DenseMap.h>

namespace ptovm {

struct Poll {
  /// A load in a function polls only under some callers. These are the innermost return addresses.
  std::vector<CodeIndex> returns;
  CodeIndex test{}; ///< The comparison that its value reaches.
  CodeIndex lead{}; ///< One poll of its loop, or the `twait` that it looks ahead of.
  /// Whether its loop can end on a count of the tries.
  bool mayGiveUp = false;
  /// False for a cached load with nothing in its loop that could invalidate the line.
  bool mayBeRefreshed = true;
};

/// Whether it is a signal read in or out of a loop: a `ttest`, a returning atomic, or marked
/// `.flag`.
bool alwaysReadsSignal(const Instruction &instruction);

class Polls {
public:
  explicit Polls(const Module &module);

  /// Under any caller. Empty for every instruction that is no poll.
  llvm::ArrayRef<Poll> of(CodeIndex load) const;
  /// Null unless the load polls for a core with these return addresses, outermost first.
  const Poll *find(CodeIndex load, llvm::ArrayRef<CodeIndex> returns) const;
  void drop(llvm::function_ref<bool(const Poll &)> drops);

private:
  llvm::DenseMap<CodeIndex, std::vector<Poll>> polls_;
};

} // namespace ptovm
