// The `ins(...) outs(...)` ops, each of which is one row of the instruction table.
#pragma once

#include "assembler/pto/lower/lowering.h"

namespace ptovm::ir {

/// The row for an op such as `pto.tmatmul.acc`.
std::optional<Opcode> findTileOpcode(llvm::StringRef name);

void lowerTileOp(Lowering &lowering, const Op &op);

/// A tile, a view or a scalar as an instruction takes it.
Operand operandFor(const Lowering &lowering, const Use &use);

} // namespace ptovm::ir
