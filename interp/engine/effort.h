// A rough measure of how long the host takes over pipe work. It is the same on every host.
#pragma once

#include "interp/state/pipe_op.h"

namespace ptovm {

/// Of any entry of a queue, whatever it does. One unit is about a nanosecond of a laptop.
inline constexpr uint64_t effortOfQueuing = 1500;

/// Of computing the values, for work that reads and writes so many bytes.
uint64_t effortOf(const Work &work, int64_t bytes);

} // namespace ptovm
