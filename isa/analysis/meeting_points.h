// Where the ways that part at a branch meet again: its immediate post-dominator.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <vector>

namespace ptovm {

/// For each position below `end`, the nearest that lies on every way from it to `end`, or
/// `SIZE_MAX` if there is no such way. Positions are in an order in which a meeting point comes
/// later.
std::vector<size_t>
findMeetingPoints(size_t end,
                  llvm::function_ref<llvm::SmallVector<size_t, 2>(size_t)> successorsOf);

} // namespace ptovm
