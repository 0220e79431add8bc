// The generic form lists operands flatly; the custom form, which lowering reads, groups them.
#pragma once

#include "assembler/pto/syntax/op.h"

namespace ptovm::ir {

/// Puts each operand of an op in generic form into the clause or the successor that the custom
/// form has it in.
void regroupOperands(Op &op);

} // namespace ptovm::ir
