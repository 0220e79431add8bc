// Flags that let the pipes overlap: each set as early as it may be, and each wait as late. The
// checker has the last word on them.
#pragma once

#include "tools/fix/overlap/probe_draft.h"
#include "tools/fix/patch.h"
#include "tools/session/prepared_run.h"

namespace ptovm {

/// The cycles of the draft with a patch. Empty if that does not assemble, or its flags misbehave.
using PatchTrial = llvm::function_ref<std::optional<double>(const Patch &)>;

/// `prepared` is the probe under the eager schedule. The patch is for the draft without markers,
/// and orders what races between two pipes there.
std::optional<Patch> overlappingFlagsFor(const ProbeDraft &probe, const PreparedRun &prepared,
                                         PatchTrial cyclesWith);

} // namespace ptovm
