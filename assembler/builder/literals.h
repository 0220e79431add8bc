// Numbers that are given a type. One that the type cannot hold is an error, never another number.
#pragma once

#include "isa/module/module.h"

namespace ptovm {

/// A decimal or hexadecimal integer that fits so many bits, as a signed or as an unsigned number.
std::optional<int64_t> parseIntegerOfWidth(llvm::StringRef text, unsigned bits);

/// A float that the type can hold. Only one that is spelled `inf` or `nan` may be that.
std::optional<double> parseFloatOfType(llvm::StringRef text, ElementType type);

/// An error for each constant operand that the elements which it meets cannot hold, and for each
/// initial value that overflows a float type, from the given ids on. `module` has been verified.
/// The verifier does not apply this rule, because stored bytecode may break it and must still load.
Diagnostics findUnfitConstants(const Module &module, CodeIndex first = {},
                               GlobalId firstGlobal = {});

} // namespace ptovm
