// `--trap`. Each function throws a `non-finite` fault if the instruction has made a trapped value:
// a NaN from operands that are none, or an infinity from finite ones.
#pragma once

#include "interp/engine/machine.h"
#include "interp/engine/operands.h"

namespace ptovm {

/// For work whose footprint has kept its values.
void trapNonFinite(const Machine &machine, Traps traps, const PipeOp &op,
                   const Footprint &footprint);

/// For scalar arithmetic.
void trapNonFinite(Traps traps, const Instruction &instruction, Scalar result,
                   llvm::ArrayRef<Scalar> sources);

/// For a register instruction that has not stored `result` yet.
void trapNonFinite(Traps traps, const Instruction &instruction, const OperandReader &operands,
                   Scalar result);

} // namespace ptovm
