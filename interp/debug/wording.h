// Short phrases for things in flight, shared by narration and the REPL's views.
#pragma once

#include "interp/engine/describe_code.h"
#include "interp/engine/machine.h"

namespace ptovm {

/// The elements of the cache line at `line`, such as `x[0:16]`.
std::string describeLine(const Machine &machine, GmAddress line);
/// `write of 2 to x[0]`, `add of 1 to x[0]` or `write-back of x[0:16]`.
std::string describePosted(const Machine &machine, const PostedWrite &write);
/// As `describeOp`, with the part of a tensor that an inner step moves, which no source line shows.
std::string describeQueued(const Machine &machine, const PipeOp &op);
/// The parts of tensors and the tiles that an instruction wrote.
std::string describeWrites(const Machine &machine, const Footprint &footprint);
/// A landing, a completion or an eviction, as something to be done.
std::string describeChoice(const Machine &machine, const Action &action);

} // namespace ptovm
