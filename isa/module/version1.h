// The migration from version 1, of bytecode and of its disassembly.
#pragma once

#include "isa/module/module.h"

namespace ptovm {

/// Fills in what version 1 did not store, by the rules under which its files ran. It is safe on any
/// module, since it comes before the verifier.
void upgradeFromVersion1(Module &module);

/// For a module that has taken its places from `.loc` lines. A later disassembly would have marked
/// the language of a file that holds functions of PTO IR.
bool isDisassemblyOfVersion1(const Module &module);

} // namespace ptovm
