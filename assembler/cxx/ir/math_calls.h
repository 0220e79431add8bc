// Calls of <math.h>, which reach the front end under the library's name or under LLVM's.
#pragma once

#include "isa/numeric/math_function.h"

#include <llvm/IR/Instructions.h>

#include <variant>

namespace ptovm::cxx {

/// `sqrt` and `fmod` are instructions of their own. `lround` is `Round`, with an integer result.
enum class MathOperator : uint8_t { Sqrt, Abs, Remainder };
using MathCall = std::variant<MathFunction, MathOperator>;

/// Empty for any other call.
std::optional<MathCall> mathCallOf(const llvm::CallInst &call);

} // namespace ptovm::cxx
