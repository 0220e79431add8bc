// Blocks of bits. The one for element [i, j] is bit j mod 8 of byte j / 8 of row i.
#pragma once

#include "interp/semantics/vector_frame.h"

namespace ptovm {

/// Sets the bits for which the instruction's comparison holds, and clears the rest of `bits`.
void compareToBits(VectorFrame &frame, const BlockOut &bits, BlockIn a, BlockIn b, Extent domain);

/// d = a where the bit is set, else b. Only `b` may be a splat.
void selectByBits(const BlockOut &d, const BlockIn &bits, const BlockIn &a, const BlockIn &b);

/// Clears the kept values that a selection leaves out, so that no NaN is traced to them. The first
/// `countOfA` are of its `a`, and the rest of its `b`. The bits start at that repeat.
void forgetUnselected(llvm::MutableArrayRef<WindowValues> kept, size_t countOfA,
                      const BlockIn &bits, int64_t firstRepeat = 0);

} // namespace ptovm
