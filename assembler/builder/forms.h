// Chooses the form of an instruction that its operands follow.
#pragma once

#include "isa/table/signature.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

namespace ptovm {

struct FormMatch {
  uint8_t form = 0;
  llvm::SmallVector<size_t, 8> positions; ///< In the form, of each operand that was given.
};

using OperandTest = llvm::function_ref<bool(size_t operand, const OperandSpec &spec)>;

/// The first form that takes `count` operands which pass the test, skipping optional ones where it
/// must. On success, the last test of each operand was against the spec that it got.
std::optional<FormMatch> matchForm(const Signature &signature, size_t count, OperandTest fits);

} // namespace ptovm
