// The ways to follow one finding's advice in the text of a program.
#pragma once

#include "tools/fix/patch.h"

namespace ptovm {

/// Whether its advice is the lost half of a flag or a mutex.
bool restoresHalf(const Diagnostic &finding);
/// Whether its advice is a set and a wait between two pipes, or the barrier that stands for them.
bool ordersTwoPipes(const Diagnostic &finding);

/// For one of the finding's repairs, the mildest first. `module` was assembled from the draft as it
/// stands. With `onlyBroad`, they name no pipe and no address, for advice that has been followed
/// without success.
std::vector<Patch> remediesFor(const Diagnostic &finding, const Repair &repair,
                               const Module &module, const Draft &draft, bool onlyBroad);

} // namespace ptovm
