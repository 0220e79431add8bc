// Checks everything that the interpreter takes for granted, and the static rules of the language.
#pragma once

#include "isa/module/module.h"

namespace ptovm {

/// Empty if the module may run. It is safe on any module, and every site it names exists.
Diagnostics verify(const Module &module);

/// The instructions from `begin` up to `end`, and in the functions that they call, which need a
/// pipe or a buffer that a core of this kind lacks. `module` has been verified.
Diagnostics verifyCoreKind(const Module &module, CodeIndex begin, CodeIndex end, CoreKind kind);

} // namespace ptovm
