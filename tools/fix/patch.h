// A repair, which speaks of instructions, as changes to the lines of a draft.
#pragma once

#include "tools/fix/draft.h"

namespace ptovm {

struct Patch {
  struct NewLines {
    LineId anchor{};
    Insertion::Place place{};
    std::vector<std::string> statements;

    bool operator==(const NewLines &) const = default;
  };

  std::vector<NewLines> added;
  std::vector<LineId> removed;

  /// To the draft that it was made for.
  void applyTo(Draft &draft) const;
  /// The head of a loop runs both before it and after each round. This is the patch with the second
  /// meaning, if it has an anchor in such a head.
  std::optional<Patch> insideLoops(const Draft &draft) const;
  bool operator==(const Patch &) const = default;
};

/// The line of the draft that an insertion goes beside.
using LineChoice = llvm::function_ref<LocationId(const Insertion &)>;

/// `module` was assembled from the draft as it stands. The result is empty unless every edit can be
/// made:
/// - a step must be one that the language can spell;
/// - a removal must be of synchronisation that the draft spells out itself, outside any macro,
///   and the repair must remove all that its statement becomes, as in each round of a `.rept`.
std::optional<Patch> patchFor(const Repair &repair, const Module &module, const Draft &draft,
                              LineChoice lineOf);

} // namespace ptovm
