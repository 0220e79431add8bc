// Operations on each element of a block.
#pragma once

#include "interp/kernels/block.h"

namespace ptovm {

/// All operands and the result have one type. Floats round to nearest and give the canonical NaN;
/// integers wrap.
enum class MapOp : uint8_t {
  Copy,
  Abs,
  Sqrt,
  Exp,
  Log,
  Add,
  Sub,
  Mul,
  Div, ///< An integer divided by zero is 0, as are its remainders.
  Min,
  Max,
  And,
  Or,
  Xor,
  ShiftLeft, ///< The count is unsigned. Only 64-bit types take it modulo the width.
  ShiftRight,
  Equal, ///< 1 or 0, like the next two.
  Less,
  LessOrEqual,
  LeakyRelu,      ///< `a > 0 ? a : a * b`
  FloorRemainder, ///< With the sign of the divisor, except in 64 bits.
  TruncRemainder,
  Power,
  MulAdd, ///< `a * b + c`, rounded once.
};

/// The definition of each operation, which the vector code matches bit for bit.
Scalar evaluate(MapOp op, Scalar a, Scalar b = {}, Scalar c = {});

/// A source is either apart from `out` or exactly the same elements. Returns `out`.
BlockOut mapBlock(MapOp op, const BlockOut &out, const BlockIn &a, const BlockIn &b = {},
                  const BlockIn &c = {});

/// `out[i, k] = op(in[i, 2k], in[i, 2k + 1])`. The two blocks are apart. Returns `out`.
BlockOut reducePairs(MapOp op, const BlockOut &out, const BlockIn &in);

} // namespace ptovm
