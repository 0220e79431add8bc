// Pointers and views of GM.
#pragma once

#include "assembler/pto/lower/lowering.h"

namespace ptovm::ir {

/// What one element of the IR is in memory: a pair of 4-bit numbers is a byte.
inline ElementType storageTypeOf(ElementType type) {
  return bitsOf(type) == 4 ? ElementType::U8 : type;
}

/// `shape` and `strides` count as the IR does.
View makeView(Lowering &lowering, llvm::StringRef name, const TensorRef &base, ElementType type,
              ValueList shape, ValueList strides, Layout layout);

/// Between pointers and integers, or to the address of a tile or view.
void lowerPointerCast(Lowering &lowering, const Op &op);

/// The same matrix with its two extents swapped, in layout dn.
View transposedView(Lowering &lowering, const Use &matrix);

} // namespace ptovm::ir
