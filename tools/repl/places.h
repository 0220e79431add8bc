// Between the user's lines and labels, and the instructions that they stand for.
#pragma once

#include "interp/engine/machine.h"

namespace ptovm {

struct CodePlace {
  std::vector<CodeIndex> instructions; ///< A line inside a macro has one for each use.
  LocationId location{};
};

/// `LINE`, `FILE:LINE`, or the name of a label, function or kernel. A line without code stands for
/// the next that has some. Throws a `Fault` if there is none.
CodePlace findCodePlace(const Module &module, llvm::StringRef text);

/// Whether it is the `halt` that the assembler puts at the end of a section.
bool isClosingHalt(const Module &module, CodeIndex instruction);

/// Such as `vector0 at line 12: dsb.ddr` or `cube0 has halted`.
std::string describePosition(const Machine &machine, CoreId core);

} // namespace ptovm
