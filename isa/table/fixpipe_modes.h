// The conversions that the fixpipe can make on the way out of the accumulator.
#pragma once

#include "isa/table/profile.h"

namespace ptovm {

/// What an accumulator of type `from` can become, with or without a quantisation word.
TypeSet fixpipeTargets(const Profile &profile, ElementType from, bool scaled);

/// Why there is no such mode, and what to do instead. Empty if there is one.
TypeSet accumulatorTypes(const Profile &profile);

struct MissingMode {
  std::string message;
  std::string help;
};
std::optional<MissingMode> findMissingMode(const Profile &profile, ElementType from, ElementType to,
                                           bool scaled);

} // namespace ptovm
