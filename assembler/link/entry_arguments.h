// The values of an entry's parameters.
#pragma once

#include "assembler/link/entry.h"

namespace ptovm {

/// For each entry, the instructions that set its parameters' registers.
using EntryPrologues = std::vector<std::vector<Instruction>>;

/// Adds a tensor to the module for each pointer. Parameters of `parts` at the same position are
/// one argument, which has the first one's name.
EntryPrologues bindArguments(Module &module, llvm::ArrayRef<Kernel> parts,
                             const EntryRequest &request);

} // namespace ptovm
