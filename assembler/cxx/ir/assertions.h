// C's `assert`, as one instruction.
#pragma once

#include <llvm/IR/Function.h>

namespace ptovm::cxx {

inline constexpr llvm::StringLiteral assertionFailure = "__assert_fail";

/// Turns each branch to a failure into a `Marker::Assert`. As a branch, it would be a way out of a
/// loop, and the load that it tests would look like a poll.
void straightenAssertions(llvm::Function &function);

} // namespace ptovm::cxx
