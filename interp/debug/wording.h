// Short phrases for things in flight and places in the program, shared by narration, the REPL's
// views and traces.
#pragma once

#include "interp/engine/machine.h"

namespace ptovm {

/// `line 12`, or `sync.pto:12` outside the program's own file, or `<typed>`.
std::string describePlace(const Module &module, LocationId location);
inline std::string describePlace(const Module &module, CodeIndex instruction) {
  return describePlace(module, module.code[instruction].location);
}
/// The instruction's source line, without its label, comment and indentation.
std::string statementOf(const Module &module, CodeIndex instruction);
/// Such as "`dsb.ddr` (line 12)".
std::string describeInstruction(const Module &module, CodeIndex instruction);

/// The elements of the cache line at `line`, such as `x[0:16]`.
std::string describeLine(const Machine &machine, GmAddress line);
/// `write of 2 to x[0]`, `add of 1 to x[0]` or `write-back of x[0:16]`.
std::string describePosted(const Machine &machine, const PostedWrite &write);
/// `%t`, or `%t[1]` if a byte of its scratchpad lies in that one of its several slots.
std::string describeTile(const TileDecl &tile, int64_t address);
/// `tload %t`, `set_flag mte2 -> v id 0` and so on.
std::string describeOp(const Module &module, const PipeOp &op);
/// The same, with the part of a tensor that an inner step moves, which no source line shows.
std::string describeQueued(const Machine &machine, const PipeOp &op);
/// The parts of tensors and the tiles that an instruction wrote.
std::string describeWrites(const Machine &machine, const Footprint &footprint);
/// A landing, a completion or an eviction, as something to be done.
std::string describeChoice(const Machine &machine, const Action &action);

/// `96 B`, `1.5 KiB`, `64 MiB`.
std::string describeSize(int64_t bytes);

} // namespace ptovm
