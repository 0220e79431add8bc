// The ways to follow one finding's advice in the text of a program.
#pragma once

#include "isa/module/module.h"
#include "tools/fix/draft.h"

namespace ptovm {

struct Patch {
  LineId anchor{};
  Insertion::Place place{};
  std::vector<std::string> statements;

  bool operator==(const Patch &) const = default;
};

using Remedy = std::vector<Patch>;

/// Whether its advice is the lost half of a flag or a mutex.
bool restoresHalf(const Diagnostic &finding);

/// The mildest first. `module` was assembled from the draft as it stands. With `onlyBroad`, they
/// name no pipe and no address, for advice that has been followed without success.
std::vector<Remedy> remediesFor(const Diagnostic &finding, const Module &module, const Draft &draft,
                                bool onlyBroad);

} // namespace ptovm
