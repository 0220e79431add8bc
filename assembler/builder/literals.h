// Numbers that are given a type. One that the type cannot hold never silently becomes another.
#pragma once

#include "isa/module/module.h"

namespace ptovm {

/// A decimal or hexadecimal integer that fits so many bits, as a signed or as an unsigned number.
std::optional<int64_t> parseIntegerOfWidth(llvm::StringRef text, unsigned bits);

/// A float that the type can hold. Only one that is spelled `inf` or `nan` may be that.
std::optional<double> parseFloatOfType(llvm::StringRef text, ElementType type);

/// From the given ids on: an error for each initial value that overflows a float type, and a
/// warning for each constant operand that the elements which it meets cannot hold. Such an operand
/// is converted as a register would be. `module` has been verified; the verifier leaves this rule
/// out because stored bytecode may break it and must still load.
Diagnostics findUnfitConstants(const Module &module, CodeIndex first = {},
                               GlobalId firstGlobal = {});

} // namespace ptovm
