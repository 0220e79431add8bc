// The values of a part of GM, named by a global with constant subscripts. Each function throws a
// `Fault` if the part is out of bounds.
#pragma once

#include "interp/engine/machine.h"

namespace ptovm {

/// Calls `visit` with the address and the value of each element, in row-major order.
void forEachElement(const Machine &machine, const TensorRef &operand,
                    llvm::function_ref<void(GmAddress, Scalar)> visit);

std::vector<Scalar> readElements(const Machine &machine, const TensorRef &operand);

/// Exactly their bytes.
llvm::SmallVector<Region, 1> regionsOfElements(const Machine &machine, const TensorRef &operand);

} // namespace ptovm
