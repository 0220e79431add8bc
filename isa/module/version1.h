// The migration of bytecode from version 1.
#pragma once

#include "isa/module/module.h"

namespace ptovm {

/// Fills in what version 1 did not store, by the rules under which its files ran. It is safe on any
/// module, since it comes before the verifier.
void upgradeFromVersion1(Module &module);

} // namespace ptovm
