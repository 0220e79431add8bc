// The rule that `wait=` and `record=` name events of their instruction's own pipe. The assembler
// applies it and the verifier does not, because stored bytecode may break it and must still load.
#pragma once

#include "isa/module/module.h"

namespace ptovm {

/// An error for each instruction, from `first` on, with an event that cannot order it.
Diagnostics findForeignEvents(const Module &module, CodeIndex first = {});

} // namespace ptovm
