// Short phrases for a program's places, instructions and tiles, which need no machine.
#pragma once

#include "interp/state/pipe_op.h"
#include "isa/module/module.h"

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

/// `%t`, or `%t[1]` if a byte of its scratchpad lies in that one of its several slots.
std::string describeTile(const TileDecl &tile, int64_t address);
/// `tload %t`, `set_flag mte2 -> v id 0` and so on.
std::string describeOp(const Module &module, const PipeOp &op);

/// `96 B`, `1.5 KiB`, `64 MiB`.
std::string describeSize(int64_t bytes);

} // namespace ptovm
