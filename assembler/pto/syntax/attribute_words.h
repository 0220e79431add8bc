// The words that each enumerated attribute of PTO IR can have.
#pragma once

#include "assembler/pto/syntax/op.h"

namespace ptovm::ir {

/// Throws an `Error` at an attribute that the vendor's assembler cannot read, even one that no
/// lowering looks at.
void checkAttributeWords(const Op &op);

} // namespace ptovm::ir
