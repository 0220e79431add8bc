// Integers that are given a type. One that the type cannot hold never silently becomes another.
#pragma once

#include "isa/module/module.h"

namespace ptovm {

/// A decimal or hexadecimal integer that fits so many bits, as a signed or as an unsigned number.
std::optional<int64_t> parseIntegerOfWidth(llvm::StringRef text, unsigned bits);

/// A warning for each constant operand, from `first` on, that the integers which it meets cannot
/// hold. It is converted as a register would be. `module` has been verified.
Diagnostics findUnfitOperands(const Module &module, CodeIndex first);

} // namespace ptovm
