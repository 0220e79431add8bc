// The device rules of the matmuls.
#pragma once

#include "interp/semantics/execution.h"
#include "isa/module/cube_operands.h"

namespace ptovm {

/// Complains of operands that a card would ignore, and records how it steps through the others.
void checkMatmulOperands(Execution &execution, const MatmulOperands &roles, Extent result,
                         int64_t k);

} // namespace ptovm
