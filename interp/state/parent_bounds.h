// Holds each access to the views and tiles that its operand was cut from.
#pragma once

#include "interp/state/window.h"

namespace ptovm {

/// Each throws an `out-of-bounds` fault if an element lies in an overhang.
void requireInsideParents(const Module &module, const Window &window);
void requireInsideParents(const Module &module, TensorValue tensor);

/// From the first to the last byte of the elements that lie in no overhang.
ByteRange bytesInsideParents(const TensorValue &tensor);

} // namespace ptovm
